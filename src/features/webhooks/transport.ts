import { STATUS_CODES } from 'node:http';
import type { LookupFunction } from 'node:net';
import { Injectable } from '@nestjs/common';
import { Webhook } from 'standardwebhooks';
import { Agent } from 'undici';
import { jsonOf, type StoredEvent } from '../events/event-log.js';
import { VERSION } from '../../platform/version.js';
import { AddressGuard } from './address-guard.js';
import { POLICY } from './policy.js';

export interface Attempt {
  /** Null when there was no answer. */
  status: number | null;
  /** Null for a success. */
  error: string | null;
  /** Set when the endpoint asks for a pause. */
  pauseSeconds?: number;
}

/** Gives null for a request that shutdown cut off, which says nothing about the endpoint. */
export type Send = (event: StoredEvent) => Promise<Attempt | null>;

/** An answer's body is read only so that its connection can be used again. */
const BODY_BYTES = 64 * 1024;

function attemptOf(status: number, retryAfter: unknown): Attempt {
  if (status < 300) return { status, error: null };
  const error = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (status < 400) return { status, error: `${error}; redirects are not followed` };
  const asked = Math.min(Number(retryAfter), POLICY.longestRetryAfterSeconds);
  if (status !== 429 && !(status === 503 && asked > 0)) return { status, error };
  return { status, error, pauseSeconds: asked > 0 ? asked : POLICY.firstRetrySeconds };
}

/** Signs an event and posts it. */
@Injectable()
export class Transport {
  readonly answerMs: number = POLICY.answerMs;
  private readonly agent: Agent;

  constructor(private readonly guard: AddressGuard) {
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
    this.agent = new Agent({ connect: { lookup, autoSelectFamily: true } });
  }

  to(address: string, secrets: string[]): Send {
    const url = new URL(address);
    const signers = secrets.map((secret) => new Webhook(secret));
    return (event) => {
      const [id, now, body] = [String(event.id), new Date(), Buffer.from(jsonOf(event))];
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
      return attemptOf(answer.statusCode, answer.headers['retry-after']);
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
