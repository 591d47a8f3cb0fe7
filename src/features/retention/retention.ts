import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Config } from '../../platform/config.js';
import { Database } from '../../platform/database/database.js';
import { Sweeps } from '../../platform/queue/sweeps.js';

export const PRUNE = 'prune';

const SWEEP_MS = 60_000;
const STEP = 1_000;
const IDEMPOTENCY_DAYS = 7;

/** Deletes up to `STEP` rows, and gives how many it dealt with. */
type Step = (manager: EntityManager, days: number) => Promise<number>;

const DAYS_AGO = `(SELECT stockhold.clock() - $1 * interval '24 h')`;
const UNUSED = 'NOT EXISTS (SELECT FROM stockhold.deliveries d WHERE d.event_id = e.id)';

const idempotencyRecords: Step = async (manager) => {
  const [, count] = await manager.query<[unknown, number]>(
    `DELETE FROM stockhold.idempotency WHERE ctid = ANY (ARRAY(
       SELECT ctid FROM stockhold.idempotency WHERE created_at < ${DAYS_AGO} ORDER BY created_at LIMIT ${STEP}))`,
    [IDEMPOTENCY_DAYS],
  );
  return count;
};

/** The horizon passes no event that a webhook has yet to try, and leaves behind those that a delivery needs. */
const events: Step = async (manager, days) => {
  const [{ count }] = await manager.query<[{ count: number }]>(
    `WITH old AS (
       SELECT id FROM (
         SELECT id, bool_and(created_at < ${DAYS_AGO}) OVER (ORDER BY id) AS aged FROM stockhold.events
         WHERE id > (SELECT pruned_through FROM stockhold.event_horizon) ORDER BY id LIMIT ${STEP}) oldest
       WHERE aged AND id <= ALL (SELECT cursor FROM stockhold.webhooks WHERE NOT deleted)),
     moved AS (UPDATE stockhold.event_horizon SET pruned_through = (SELECT max(id) FROM old) WHERE EXISTS (SELECT FROM old)),
     pruned AS (DELETE FROM stockhold.events e WHERE id = ANY (ARRAY(SELECT id FROM old)) AND ${UNUSED})
     SELECT count(*) FROM old`,
    [days],
  );
  return count;
};

/** An event behind the horizon goes with its last delivery. A delivery that is being retried is locked, and stays. */
async function deleteDeliveries(manager: EntityManager, which: string, values: unknown[]): Promise<number> {
  const [deleted] = await manager.query<[{ event_id: number }[]]>(
    `DELETE FROM stockhold.deliveries WHERE ctid = ANY (ARRAY(
       SELECT ctid FROM stockhold.deliveries WHERE ${which} LIMIT ${STEP} FOR UPDATE SKIP LOCKED))
     RETURNING event_id`,
    values,
  );
  await manager.query(
    `DELETE FROM stockhold.events e
     WHERE id = ANY ($1) AND id <= (SELECT pruned_through FROM stockhold.event_horizon) AND ${UNUSED}`,
    [deleted.map((row) => row.event_id)],
  );
  return deleted.length;
}

const finishedDeliveries: Step = (manager, days) =>
  deleteDeliveries(manager, `finished_at < ${DAYS_AGO} ORDER BY finished_at`, [days]);

const deletedWebhooks: Step = async (manager) => {
  // A courier may still record a round until its lease has ended.
  const [webhook] = await manager.query<{ id: string }[]>(
    'SELECT id FROM stockhold.webhooks WHERE deleted AND leased_until < now() LIMIT 1 FOR UPDATE',
  );
  if (!webhook) return 0;
  const count = await deleteDeliveries(manager, 'webhook_id = $1', [webhook.id]);
  if (count < STEP) await manager.query('DELETE FROM stockhold.webhooks WHERE id = $1', [webhook.id]);
  return STEP;
};

/** Prunes what has aged, in steps that checkout does not notice. The ledger is not among them. */
@Injectable()
export class Retention {
  constructor(
    private readonly database: Database,
    private readonly config: Config,
    sweeps: Sweeps,
  ) {
    sweeps.every(PRUNE, SWEEP_MS, (signal) => this.prune(signal));
  }

  private async prune(signal: AbortSignal): Promise<void> {
    const unfinished = [idempotencyRecords, finishedDeliveries, deletedWebhooks, events];
    // In turn, so that a long backlog in one table does not let the others grow.
    for (let step; !signal.aborted && (step = unfinished.shift());) {
      const started = performance.now();
      if ((await this.take(step)) < STEP) continue;
      unfinished.push(step);
      await sleep(performance.now() - started);
    }
  }

  /** One process at a time, or two could each leave an event for the other to delete. */
  private take(step: Step): Promise<number> {
    return this.database.transaction('READ COMMITTED', async (manager) => {
      await manager.query(`SELECT pg_advisory_xact_lock(hashtext('stockhold retention'))`);
      return step(manager, this.config.retentionDays);
    });
  }
}
