import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { readEvents, type StoredEvent, type Stretch } from '../events/event-log.js';
import { Database } from '../../platform/database/database.js';
import { Log } from '../../platform/log.js';
import { oneAtATime } from '../../platform/time.js';
import { GONE } from './attempt.js';
import {
  CLAIM,
  CLAIM_SECONDS,
  MARK_DEAD,
  PAUSE_IF_ABANDONED,
  RECORD,
  RELEASE,
  RENEW,
  RETRIES,
} from './delivery-worker.sql.js';
import { POLICY } from './policy.js';
import { type Attempts, sendRound } from './round.js';
import { Transport } from './transport.js';

interface Endpoint {
  url: string;
  types: string[] | null;
  secrets: string[];
  cursor: number;
  revision: number;
  failures: number;
}

type Claim = [webhookId: string, worker: string];

/** Checkout batches grow to this only when requests arrive faster than they are answered one by one. */
const RUSH_BATCH = 8;
const RUSH_MS = 250;

/** The cursor passes only events that were tried, and any that were skipped between them. */
function cursorAfter({ events, through }: Stretch, attempts: Attempts): number {
  const firstLeft = events[events.findLastIndex(({ id }) => attempts.has(id)) + 1];
  return firstLeft ? firstLeft.id - 1 : through;
}

/** Works through one endpoint's backlog. A claim keeps it to one process, so no connection is held while it waits. */
@Injectable()
export class DeliveryWorker {
  /** Attempts made by this process. */
  readonly attempts = { delivered: 0, failed: 0 };
  private rushUntil = 0;

  constructor(
    private readonly database: Database,
    private readonly transport: Transport,
    private readonly log: Log,
    engine: Engine,
  ) {
    engine.on('batch', ({ lane, outcomes }) => {
      if (lane === 'checkout' && outcomes.length >= RUSH_BATCH) this.rushUntil = performance.now() + RUSH_MS;
    });
  }

  async serve(webhookId: string, stop: AbortSignal): Promise<void> {
    const claim: Claim = [webhookId, randomUUID()];
    const renew = oneAtATime(() => this.database.query(RENEW, claim));
    const heartbeat = setInterval(() => void renew().catch(() => undefined), (CLAIM_SECONDS * 1000) / 3);
    try {
      // Checkout comes first: during a rush in this process, an endpoint gets one round for each job.
      let more = true;
      while (more && !stop.aborted)
        more = (await this.round(claim, stop)) && performance.now() > this.rushUntil;
    } finally {
      clearInterval(heartbeat);
      await this.database.query(RELEASE, claim);
    }
  }

  /** Whether there may be more to send at once. */
  private async round(claim: Claim, stop: AbortSignal): Promise<boolean> {
    const [[endpoint]] = await this.database.query<[Endpoint[]]>(CLAIM, claim);
    if (!endpoint) return false;
    const retries = await this.database.query<StoredEvent[]>(RETRIES, [claim[0]]);
    const fresh = await readEvents(this.database.manager, endpoint.cursor, endpoint.types, POLICY.roundSize);
    const send = this.transport.to(endpoint.url, endpoint.secrets);
    const attempts = await sendRound([...retries, ...fresh.events], send, stop);

    const overdue = await this.record(claim, endpoint, fresh, attempts);
    for (let more = overdue; more && !stop.aborted;) {
      [{ more }] = await this.database.query<[{ more: boolean }]>(MARK_DEAD, claim);
    }
    if (overdue) await this.database.query(PAUSE_IF_ABANDONED, claim);
    return fresh.through < fresh.head || retries.length === POLICY.roundSize;
  }

  /** Whether the endpoint has now been failing for all the days of retries. */
  private async record(
    claim: Claim,
    endpoint: Endpoint,
    fresh: Stretch,
    attempts: Attempts,
  ): Promise<boolean> {
    const failures = [...attempts.values()].filter(({ error }) => error !== null);
    const delivered = attempts.size - failures.length;
    const gone = failures.find(({ status }) => status === GONE);
    const error = (gone ?? failures.at(-1))?.error;
    // An endpoint that is gone counts as failing even if it took an event first, so that the reason shows.
    const works = delivered > 0 && !gone;
    this.attempts.delivered += delivered;
    this.attempts.failed += failures.length;
    // The URL may hold a token, so the log has only the id.
    if (error && !works && endpoint.failures === 0)
      this.log.warn({ webhookId: claim[0], error }, 'a webhook has begun to fail');

    const cursor = cursorAfter(fresh, attempts);
    const ids = [
      ...new Set([...attempts.keys(), ...fresh.events.map(({ id }) => id).filter((id) => id <= cursor)]),
    ];
    const [webhook] = await this.database.query<{ overdue: boolean | null }[]>(RECORD, [
      ...claim,
      endpoint.revision,
      cursor,
      works,
      failures.length,
      error,
      Math.max(0, ...failures.map(({ restSeconds = 0 }) => restSeconds)),
      gone !== undefined,
      ids,
      ids.map((id) => Number(attempts.has(id))),
      ids.map((id) => attempts.get(id)?.status),
      ids.map((id) => attempts.get(id)?.error),
      ids.map((id) => attempts.get(id)?.jitter ?? 0),
    ]);
    return failures.length > 0 && webhook?.overdue === true;
  }
}
