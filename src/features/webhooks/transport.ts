import type { LookupFunction } from 'node:net';
import { Injectable } from '@nestjs/common';
import { Webhook } from 'standardwebhooks';
import { Agent } from 'undici';
import { jsonOf, type StoredEvent } from '../events/event-log.js';
import { Database } from '../../platform/database/database.js';
import { VERSION } from '../../platform/version.js';
import { AddressGuard } from './address-guard.js';
import { type Attempt, attemptOf } from './attempt.js';
import { POLICY } from './policy.js';

/** Gives null for a request that shutdown cut off, which says nothing about the endpoint. */
export type Send = (event: StoredEvent) => Promise<Attempt | null>;

/** An answer's body is read only so that its connection can be used again. */
const BODY_BYTES = 64 * 1024;

/** Signs an event and posts it. */
@Injectable()
export class Transport {
  readonly answerMs: number = POLICY.answerMs;
  private readonly agent: Agent;

  constructor(
    private readonly guard: AddressGuard,
    private readonly database: Database,
  ) {
    const lookup: LookupFunction = (name, _options, done) => {
      guard.addressesOf(name).then(
        (addresses) => {
          done(null, addresses);
        },
        (error: unknown) => {
          done(error as Error, []);
        },
      );
    };
    // With autoSelectFamily, a socket asks for all of a name's addresses.
    // HTTP/2 would put all of an endpoint's requests on one connection, which a time-out does not replace.
    this.agent = new Agent({ allowH2: false, connect: { lookup, autoSelectFamily: true } });
  }

  to(address: string, secrets: string[]): Send {
    const url = new URL(address);
    const signers = secrets.map((secret) => new Webhook(secret));
    return (event) => {
      // Another installation has the same event ids, and a restored one gives them out again at a later time.
      const id = `${this.database.installationId}_${event.id}_${event.createdAt.getTime()}`;
      const [now, body] = [new Date(), Buffer.from(jsonOf(event))];
      return this.post(url, body, {
        'content-type': 'application/json',
        'user-agent': `Stockhold/${VERSION}`,
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        'webhook-signature': signers.map((signer) => signer.sign(id, now, body)).join(' '),
      });
    };
  }

  /** Cuts off the requests in flight. */
  close(): Promise<void> {
    return this.agent.destroy();
  }

  private async post(url: URL, body: Buffer, headers: Record<string, string>): Promise<Attempt | null> {
    // One deadline for the whole exchange, which an answer that trickles in cannot put off.
    const deadline = new AbortController();
    const timer = setTimeout(() => {
      deadline.abort(new Error(`no answer within ${this.answerMs / 1000} s`));
    }, this.answerMs);
    try {
      this.guard.checkLiteral(url);
      const target = { origin: url.origin, path: url.pathname + url.search, method: 'POST' };
      const answer = await this.agent.request({ ...target, headers, body, signal: deadline.signal });
      await answer.body.dump({ limit: BODY_BYTES }).catch(() => undefined);
      return attemptOf(answer.statusCode, answer.headers);
    } catch (error) {
      if (this.agent.destroyed) return null;
      // A name with several addresses fails with a code and no message.
      const { message, code = 'the request failed' } = error as NodeJS.ErrnoException;
      return { status: null, error: (message || code).replace(/\p{Cc}/gu, ' ').slice(0, 300) };
    } finally {
      clearTimeout(timer);
    }
  }
}
