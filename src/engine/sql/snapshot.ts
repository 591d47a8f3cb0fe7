import { PATIENT_LOCKS } from '../../platform/database/begin.js';
import { COMPONENT_SKUS, IMPLIED_SKUS } from './items.js';
import {
  type BalanceRow,
  dayOf,
  RESERVATION,
  type ReservationRow,
  UNTRACKED_BALANCES,
  untrackedBalancesIn,
} from './rows.js';
import { statement } from '../../platform/database/statement.js';

export interface Snapshot {
  micros: number;
  /** How long the locking took, without the network's share. */
  lockingMs: number;
  implied: string[];
  locations: [code: string, sellable: boolean, today: number][];
  balances: BalanceRow[];
  overdue: string[];
  reservations: ReservationRow[];
  owners: [reference: string, id: string, overdue: boolean][];
  remembered: [client: string, key: string, fingerprint: string, created: boolean, body: string][];
}

export const liveOwnerOf = (reference: string, now = '(SELECT now FROM clock)'): string => `
  SELECT r.id, r.status = 'held' AND r.expires_at <= ${now} AS overdue
  FROM stockhold.reservations r WHERE r.reference = ${reference} AND r.status NOT IN ('released', 'expired') LIMIT 1`;

/** While no hold at all is overdue, no item needs to be asked. */
const ANY_OVERDUE = `SELECT true FROM stockhold.reservations WHERE status = 'held' AND expires_at <= now
  ORDER BY expires_at LIMIT 1`;

/**
 * A batch's first read. It is a statement of its own, after the locking one, because a statement that
 * waited for a lock still sees other rows as they were before it waited.
 *
 * $1 SKUs, $2 reservations, $3 references, $4 and $5 the clients and keys of idempotent commands.
 */
const snapshot = (implied: string, reservations: string) =>
  statement(
    `WITH clock AS (SELECT stockhold.clock() AS now), implied AS MATERIALIZED (SELECT ${implied} AS skus)
     SELECT (extract(epoch FROM now) * 1000000)::bigint, to_json(skus),
       (SELECT json_agg(json_build_array(code, sellable, ${dayOf('(now AT TIME ZONE time_zone)::date')})
                        ORDER BY priority, code) FROM stockhold.locations),
       (SELECT ${UNTRACKED_BALANCES} FROM stockhold.balances b
        WHERE b.sku = ANY ($1::text[] || skus) AND b.lot = ''),
       (SELECT json_agg(name) FROM unnest($1::text[] || skus) name, LATERAL (
          SELECT FROM stockhold.allocations a WHERE a.sku = name AND a.open_until <= now ORDER BY a.open_until LIMIT 1) found
        WHERE (${ANY_OVERDUE})),
       ${reservations},
       (SELECT json_agg(json_build_array(name, owner.id, owner.overdue))
        FROM unnest($3::text[]) name, LATERAL (${liveOwnerOf('name', 'now')}) owner),
       (SELECT json_agg(record) FROM (SELECT unnest($4::text[]) AS client, unnest($5::text[]) AS key) asked, LATERAL (
          SELECT json_build_array(i.client, i.key, i.fingerprint, i.created, i.body) AS record
          FROM stockhold.idempotency i WHERE i.client = asked.client AND i.key = asked.key OFFSET 0) found),
       date_part('epoch', now - transaction_timestamp()), $2::uuid[] IS NULL, ${PATIENT_LOCKS}
     FROM clock, implied`,
    (fields): Snapshot => {
      const list = (at: number) => JSON.parse(fields[at] ?? '[]') as never[];
      return {
        micros: Number(fields[0]),
        lockingMs: Number(fields[8]) * 1000,
        implied: list(1),
        locations: list(2),
        balances: untrackedBalancesIn(fields[3]),
        overdue: list(4),
        reservations: list(5),
        owners: list(6),
        remembered: list(7),
      };
    },
  );

/** A batch of new carts is spared the start-up of the plan that reads reservations. */
export const READ_SNAPSHOT = {
  items: snapshot(COMPONENT_SKUS, 'NULL'),
  reservations: snapshot(
    IMPLIED_SKUS,
    `(SELECT json_agg(${RESERVATION}) FROM stockhold.reservations r WHERE r.id = ANY ($2::uuid[]))`,
  ),
};
