import { fitting, passes } from '../events/event-log.js';
import { rowsThatAre } from './backlog.js';
import { POLICY } from './policy.js';

// $1 is the webhook and $2 its worker. A write changes nothing unless that worker still has the claim.
// A claim is about whether a process is alive, so it runs on real time.

export const CLAIM_SECONDS = 10;
const DEAD_STEP = 2_000;

const seconds = (count: number): string => `interval '${count} s'`;
const FIRST_RETRY = seconds(POLICY.firstRetrySeconds);
const GIVE_UP = seconds(POLICY.giveUpSeconds);
const NOW = '(SELECT stockhold.clock())';
const CLAIMED = `claimed_until = now() + ${seconds(CLAIM_SECONDS)}`;
const READY = `enabled AND resume_at <= ${NOW}`;
const MINE = 'w.id = $1 AND w.worker = $2';

/** The webhooks that have something to send and no worker. */
export const DUE = `
  SELECT id FROM stockhold.webhooks w
  WHERE ${READY} AND claimed_until < now() AND (
    cursor < (SELECT last_id FROM stockhold.event_counter) OR
    (SELECT min(next_attempt_at) FROM ${rowsThatAre('pending')}) <= ${NOW})`;

export const CLAIM = `
  UPDATE stockhold.webhooks SET worker = $2, ${CLAIMED}
  WHERE id = $1 AND ${READY} AND (worker = $2 OR claimed_until < now())
  RETURNING url, types, cursor, revision, failures,
    array_remove(ARRAY[secret, CASE WHEN previous_secret_until > ${NOW} THEN previous_secret END], NULL) AS secrets`;

export const RENEW = `UPDATE stockhold.webhooks w SET ${CLAIMED} WHERE ${MINE}`;

export const RELEASE = `UPDATE stockhold.webhooks w SET worker = NULL, claimed_until = '-infinity' WHERE ${MINE}`;

export const RETRIES = fitting(`
  SELECT e.* FROM stockhold.events e WHERE e.id = ANY (ARRAY(
    SELECT event_id FROM stockhold.deliveries
    WHERE webhook_id = $1 AND status = 'pending' AND next_attempt_at <= ${NOW}
    ORDER BY next_attempt_at, event_id LIMIT ${POLICY.roundSize}))`);

/** Each wait is twice the time that has passed, and the last attempt is made when the time is up. */
const scheduled = (since: string): string => `
  CASE WHEN error IS NULL AND tries > 0 THEN 'delivered'
       WHEN tries > 0 AND now >= ${since} + ${GIVE_UP} THEN 'dead'
       ELSE 'pending' END AS outcome,
  least(now + least(greatest(2 * (now - ${since}), ${FIRST_RETRY}), ${seconds(POLICY.longestRetrySeconds)}) * jitter,
        ${since} + ${GIVE_UP}) AS next`;

/**
 * $3: the revision that the round began with; $4: the new cursor; $5: whether the endpoint works;
 * $6: how many failed; $7: the last error; $8: a rest that the endpoint asked for; $9: whether it is gone;
 * $10–$14: the deliveries. An admin's edit since the round began overrules what the endpoint asked for.
 */
export const RECORD = `
  WITH clock AS (SELECT stockhold.clock() AS now),
  webhook AS (
    UPDATE stockhold.webhooks w SET
      cursor = greatest(cursor, $4),
      enabled = enabled AND NOT ($9 AND revision = $3),
      failures = CASE WHEN $5 THEN 0 ELSE failures + $6 END,
      failing_since = CASE WHEN $5 THEN NULL WHEN $6 > 0 THEN coalesce(failing_since, now) ELSE failing_since END,
      last_error = CASE WHEN NOT $5 THEN coalesce($7, last_error) END,
      last_delivered_at = CASE WHEN $5 THEN now ELSE last_delivered_at END,
      resume_at = CASE
        WHEN revision <> $3 THEN resume_at
        WHEN $8::float > 0 THEN now + make_interval(secs => $8)
        WHEN NOT $5 AND $6 > 0 AND failures + $6 >= ${POLICY.failuresToRest}
          THEN now + least(greatest(now - failing_since, ${FIRST_RETRY}), ${seconds(POLICY.longestRestSeconds)})
                     * (1 - random() * ${POLICY.jitter})
        ELSE resume_at END
    FROM clock WHERE ${MINE}
    RETURNING w.id, w.enabled AND w.failing_since <= now - ${GIVE_UP} AS overdue),
  tried AS (
    SELECT t.*, now, ${scheduled('coalesce(since, now)')}
    FROM clock, unnest($10::bigint[], $11::int[], $12::int[], $13::text[], $14::float[])
      AS t (event_id, tries, answer, error, jitter)
    LEFT JOIN LATERAL (SELECT since FROM stockhold.deliveries WHERE event_id = t.event_id AND webhook_id = $1 LIMIT 1) d ON true),
  written AS (
    INSERT INTO stockhold.deliveries AS d
      (event_id, webhook_id, since, status, attempts, next_attempt_at, last_attempt_at, finished_at, last_status, last_error)
    SELECT event_id, webhook.id, now, outcome, tries, CASE WHEN outcome = 'pending' THEN next END,
           CASE WHEN tries > 0 THEN now END, CASE WHEN outcome = 'delivered' THEN now END, answer, error
    FROM webhook, tried
    ON CONFLICT (event_id, webhook_id) DO UPDATE SET
      status = excluded.status, attempts = d.attempts + excluded.attempts,
      next_attempt_at = excluded.next_attempt_at, last_attempt_at = excluded.last_attempt_at,
      finished_at = excluded.finished_at, last_status = excluded.last_status, last_error = excluded.last_error)
  SELECT overdue FROM webhook`;

/**
 * An endpoint that has failed for all the days of retries cannot be offered each event. One step of
 * marking as dead those whose time ran out while they waited; it gives whether there may be more.
 */
export const MARK_DEAD = `
  WITH w AS (SELECT id, cursor, types, last_error FROM stockhold.webhooks w WHERE ${MINE} FOR UPDATE),
  old AS (
    SELECT e.* FROM (
      SELECT id, type, created_at, bool_and(created_at <= ${NOW} - ${GIVE_UP}) OVER (ORDER BY id) AS overdue
      FROM stockhold.events WHERE id > (SELECT cursor FROM w) ORDER BY id LIMIT ${DEAD_STEP}) e
    WHERE overdue),
  moved AS (UPDATE stockhold.webhooks SET cursor = (SELECT max(id) FROM old) WHERE id = $1 AND EXISTS (SELECT FROM old)),
  untried AS (
    INSERT INTO stockhold.deliveries (event_id, webhook_id, since, status, attempts, last_error)
    SELECT e.id, w.id, e.created_at, 'dead', 0, w.last_error FROM old e, w WHERE ${passes('w.types')}),
  waiting AS (
    UPDATE stockhold.deliveries d SET status = 'dead', next_attempt_at = NULL, last_error = coalesce(d.last_error, w.last_error)
    FROM w WHERE d.webhook_id = $1 AND d.since <= ${NOW} - ${GIVE_UP} AND d.event_id = ANY (ARRAY(
      SELECT event_id FROM stockhold.deliveries
      WHERE webhook_id = $1 AND status = 'pending' AND since <= ${NOW} - ${GIVE_UP} LIMIT ${DEAD_STEP}))
    RETURNING 1)
  SELECT ${DEAD_STEP} IN ((SELECT count(*) FROM old), (SELECT count(*) FROM waiting)) AS more`;

/** By its newest dead delivery, so that one failure after a quiet month does not count as a month of them. */
export const PAUSE_IF_ABANDONED = `
  UPDATE stockhold.webhooks w SET enabled = false
  WHERE ${MINE} AND failing_since + ${seconds(POLICY.pauseAfterSeconds)} <=
    (SELECT since + ${GIVE_UP} FROM ${rowsThatAre('dead')} ORDER BY event_id DESC LIMIT 1)`;
