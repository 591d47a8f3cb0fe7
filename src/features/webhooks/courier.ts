import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { readEvents, type StoredEvent, type Stretch } from '../events/event-log.js';
import { Database } from '../../platform/database/database.js';
import { Log } from '../../platform/log.js';
import { oneAtATime } from '../../platform/time.js';
import { BURY, CLAIM, LEASE_SECONDS, RECORD, RELEASE, RENEW, RETRIES } from './courier.sql.js';
import { POLICY } from './policy.js';
import { sendRound } from './round.js';
import { type Attempt, Transport } from './transport.js';

interface Endpoint {
  url: string;
  types: string[] | null;
  secrets: string[];
  cursor: number;
  revision: number;
  failures: number;
}

type Lease = [webhookId: string, courier: string];

/** Checkout batches grow to this only when requests arrive faster than they are answered one by one. */
const RUSH_BATCH = 8;
const RUSH_MS = 250;

/** The cursor passes only events that were tried, and any that were skipped between them. */
function cursorAfter({ events, through }: Stretch, attempts: Map<number, Attempt>): number {
  const firstLeft = events[events.findLastIndex(({ id }) => attempts.has(id)) + 1];
  return firstLeft ? firstLeft.id - 1 : through;
}

/** Works through one endpoint's backlog. A lease keeps it to one process, so no connection is held while it waits. */
@Injectable()
export class Courier {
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
    const lease: Lease = [webhookId, randomUUID()];
    const renew = oneAtATime(() => this.database.query(RENEW, lease));
    const heartbeat = setInterval(() => void renew().catch(() => undefined), (LEASE_SECONDS * 1000) / 3);
    try {
      // Checkout comes first: during a rush in this process, an endpoint gets one round for each job.
      let more = true;
      while (more && !stop.aborted)
        more = (await this.round(lease, stop)) && performance.now() > this.rushUntil;
    } finally {
      clearInterval(heartbeat);
      await this.database.query(RELEASE, lease);
    }
  }

  /** Whether there may be more to send at once. */
  private async round(lease: Lease, stop: AbortSignal): Promise<boolean> {
    const [[endpoint]] = await this.database.query<[Endpoint[]]>(CLAIM, lease);
    if (!endpoint) return false;
    const retries = await this.database.query<StoredEvent[]>(RETRIES, [lease[0]]);
    const fresh = await readEvents(this.database.manager, endpoint.cursor, endpoint.types, POLICY.roundSize);
    const send = this.transport.to(endpoint.url, endpoint.secrets);
    const attempts = await sendRound([...retries, ...fresh.events], send, stop);

    const hopeless = await this.record(lease, endpoint, fresh, attempts);
    for (let more = hopeless; more && !stop.aborted;) {
      [{ more }] = await this.database.query<[{ more: boolean }]>(BURY, lease);
    }
    return fresh.through < fresh.head || retries.length === POLICY.roundSize;
  }

  /** Whether the endpoint has now been failing for all the days of retries. */
  private async record(
    lease: Lease,
    endpoint: Endpoint,
    fresh: Stretch,
    attempts: Map<number, Attempt>,
  ): Promise<boolean> {
    const failures = [...attempts.values()].filter(({ error }) => error !== null);
    const delivered = attempts.size - failures.length;
    const error = failures.at(-1)?.error;
    this.attempts.delivered += delivered;
    this.attempts.failed += failures.length;
    // The URL may hold a token, so the log has only the id.
    if (error && delivered === 0 && endpoint.failures === 0)
      this.log.warn({ webhookId: lease[0], error }, 'a webhook has begun to fail');

    const cursor = cursorAfter(fresh, attempts);
    const ids = [
      ...new Set([...attempts.keys(), ...fresh.events.map(({ id }) => id).filter((id) => id <= cursor)]),
    ];
    const [webhook] = await this.database.query<{ hopeless: boolean | null }[]>(RECORD, [
      ...lease,
      endpoint.revision,
      cursor,
      delivered > 0,
      failures.length,
      error,
      Math.max(0, ...failures.map(({ pauseSeconds = 0 }) => pauseSeconds)),
      ids,
      ids.map((id) => Number(attempts.has(id))),
      ids.map((id) => attempts.get(id)?.status),
      ids.map((id) => attempts.get(id)?.error),
    ]);
    return failures.length > 0 && webhook?.hopeless === true;
  }
}
