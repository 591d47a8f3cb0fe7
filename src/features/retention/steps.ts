import type { EntityManager } from 'typeorm';
import { passes } from '../events/event-log.js';
import { POLICY } from '../webhooks/policy.js';

const STEP = 5_000;
const IDEMPOTENCY_DAYS = 7;

/** Deals with up to `STEP` rows of a table, and gives whether there may be more. */
export type Step = (manager: EntityManager) => Promise<boolean>;

const DAYS_AGO = `(SELECT stockhold.clock() - $1 * interval '24 h')`;
const HORIZON = '(SELECT pruned_through FROM stockhold.event_horizon)';

// Whatever its types are now, a round that is under way may be sending the event.
const UNNEEDED = `
  NOT EXISTS (SELECT FROM stockhold.deliveries d WHERE d.event_id = e.id OFFSET 0) AND
  NOT EXISTS (SELECT FROM stockhold.webhooks w
              WHERE NOT deleted AND e.id > w.cursor AND (${passes('w.types')} OR claimed_until > now()))`;

const deleteEvents = (ids: string): string =>
  `DELETE FROM stockhold.events e WHERE id = ANY (${ids}) AND ${UNNEEDED}`;

// $2: the time that the step before reached. Until a vacuum, the index still has all that earlier steps deleted.
const OLD_IDEMPOTENCY_RECORDS = `
  WITH deleted AS (
    DELETE FROM stockhold.idempotency WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM stockhold.idempotency
      WHERE created_at >= $2 AND created_at < ${DAYS_AGO} ORDER BY created_at LIMIT ${STEP}))
    RETURNING created_at)
  SELECT count(*), max(created_at) AS reached FROM deleted`;

// $2: the same. A delivery that is being retried is locked, and stays.
const FINISHED_DELIVERIES = `
  WITH deleted AS (
    DELETE FROM stockhold.deliveries WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM stockhold.deliveries
      WHERE finished_at >= $2 AND finished_at < ${DAYS_AGO} ORDER BY finished_at LIMIT ${STEP} FOR UPDATE SKIP LOCKED))
    RETURNING finished_at, event_id)
  SELECT count(*), max(finished_at) AS reached, array_agg(event_id)::text AS "eventIds" FROM deleted`;

/** The feed's horizon moves by age alone. Behind it stay the events that a webhook still needs. */
const OLD_EVENTS = `
  WITH old AS (
    SELECT id FROM (
      SELECT id, bool_and(created_at < ${DAYS_AGO}) OVER (ORDER BY id) AS aged FROM stockhold.events
      WHERE id > ${HORIZON} ORDER BY id LIMIT ${STEP}) oldest
    WHERE aged),
  moved AS (UPDATE stockhold.event_horizon SET pruned_through = (SELECT max(id) FROM old) WHERE EXISTS (SELECT FROM old)),
  pruned AS (${deleteEvents('ARRAY(SELECT id FROM old)')})
  SELECT count(*) FROM old`;

/**
 * Moves a webhook that is paused or far behind past the events that it does not take, and past those that have
 * waited too long. If it loses any, a round under way must not be recorded, so its worker loses the claim.
 */
const SKIP_BACKLOGS = `
  WITH behind AS (
    SELECT id, cursor, types FROM stockhold.webhooks
    WHERE NOT deleted AND (NOT enabled OR cursor < ${HORIZON}) FOR UPDATE SKIP LOCKED),
  skipped AS (
    SELECT w.id, passed.* FROM behind w, LATERAL (
      SELECT count(*), count(*) FILTER (WHERE wanted) AS missed, max(id) AS through FROM (
        SELECT id, ${passes('w.types')} AS wanted,
               bool_and(created_at < ${DAYS_AGO} OR NOT ${passes('w.types')}) OVER (ORDER BY id) AS passed
        FROM stockhold.events e WHERE id > w.cursor ORDER BY id LIMIT ${STEP}) next
      WHERE passed) passed),
  moved AS (
    UPDATE stockhold.webhooks w
    SET cursor = through, missed = w.missed + s.missed, worker = CASE WHEN s.missed = 0 THEN worker END
    FROM skipped s WHERE s.id = w.id AND count > 0)
  SELECT max(count) AS count FROM skipped`;

/** Events that were left behind the horizon for a webhook, once every webhook has passed them. */
const PASSED_EVENTS = `
  WITH span AS (
    SELECT cleared_through AS after,
           least(pruned_through, (SELECT min(cursor) FROM stockhold.webhooks WHERE NOT deleted)) AS upto
    FROM stockhold.event_horizon),
  passed AS (
    SELECT id FROM stockhold.events
    WHERE id > (SELECT after FROM span) AND id <= (SELECT upto FROM span) ORDER BY id LIMIT ${STEP}),
  moved AS (
    UPDATE stockhold.event_horizon SET cleared_through = coalesce((SELECT id FROM passed ORDER BY id OFFSET ${STEP - 1}), upto)
    FROM span WHERE after < upto),
  pruned AS (${deleteEvents('ARRAY(SELECT id FROM passed)')})
  SELECT count(*) FROM passed`;

const DELIVERIES_OF_WEBHOOK = `
  WITH deleted AS (
    DELETE FROM stockhold.deliveries WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM stockhold.deliveries WHERE webhook_id = $1 LIMIT ${STEP}))
    RETURNING event_id)
  SELECT count(*), array_agg(event_id)::text AS "eventIds" FROM deleted`;

interface Progress {
  count: number;
  reached?: Date | null;
  /** Of the deliveries that were deleted, as an SQL array. */
  eventIds?: string | null;
}

/** An event behind the horizon goes with its last delivery. */
async function run(manager: EntityManager, sql: string, ...values: unknown[]): Promise<Progress> {
  const [progress] = await manager.query<[Progress]>(sql, values);
  if (progress.eventIds)
    await manager.query(`${deleteEvents('$1')} AND id <= ${HORIZON}`, [progress.eventIds]);
  return progress;
}

const stepOf =
  (sql: string, ...values: unknown[]): Step =>
  async (manager) =>
    (await run(manager, sql, ...values)).count === STEP;

function oldestFirst(sql: string, days: number): Step {
  let from = new Date(0);
  return async (manager) => {
    const { count, reached } = await run(manager, sql, days, from);
    from = reached ?? from;
    return count === STEP;
  };
}

const deletedWebhooks: Step = async (manager) => {
  // A worker may still record a round until its claim has ended.
  const [webhook] = await manager.query<{ id: string }[]>(
    'SELECT id FROM stockhold.webhooks WHERE deleted AND claimed_until < now() LIMIT 1 FOR UPDATE',
  );
  if (!webhook) return false;
  const { count } = await run(manager, DELIVERIES_OF_WEBHOOK, webhook.id);
  if (count < STEP) await manager.query('DELETE FROM stockhold.webhooks WHERE id = $1', [webhook.id]);
  return true;
};

/** The steps of one sweep, each of which may free rows for those after it. */
export const newSteps = (days: number): Step[] => [
  oldestFirst(OLD_IDEMPOTENCY_RECORDS, IDEMPOTENCY_DAYS),
  oldestFirst(FINISHED_DELIVERIES, days),
  deletedWebhooks,
  stepOf(SKIP_BACKLOGS, days * POLICY.backlogRetentions),
  stepOf(OLD_EVENTS, days),
  stepOf(PASSED_EVENTS),
];
