import { PATIENT_LOCKS } from './begin.js';
import { IMPLIED_SKUS } from './items.js';
import { type BalanceRow, dayOf, RESERVATION, type ReservationRow, UNTRACKED_BALANCE } from './rows.js';
import { statement } from './statement.js';

export interface Snapshot {
  micros: number;
  implied: string[];
  locations: [code: string, sellable: boolean, today: number][];
  balances: BalanceRow[] | null;
  overdue: string[] | null;
  reservations: ReservationRow[] | null;
  owners: [reference: string, id: string, overdue: boolean][] | null;
  remembered: [client: string, key: string, fingerprint: string, created: boolean, body: string][] | null;
}

export const liveOwnerOf = (reference: string): string => `
  SELECT r.id, r.status = 'held' AND r.expires_at <= (SELECT now FROM clock) AS overdue
  FROM stockhold.reservations r WHERE r.reference = ${reference} AND r.status NOT IN ('released', 'expired') LIMIT 1`;

/**
 * A batch's first read. It is a statement of its own, after the locking one, because a statement that
 * waited for a lock still sees other rows as they were before it waited.
 *
 * $1 SKUs, $2 reservations, $3 references, $4 and $5 the clients and keys of idempotent commands.
 */
export const READ_SNAPSHOT = statement(`
  WITH clock AS (SELECT stockhold.clock() AS now),
       implied AS MATERIALIZED (SELECT ${IMPLIED_SKUS} AS skus),
       needed AS (SELECT DISTINCT unnest($1::text[] || skus) AS sku FROM implied)
  SELECT json_build_object(
    'micros', (SELECT (extract(epoch FROM now) * 1000000)::bigint FROM clock),
    'implied', (SELECT skus FROM implied),
    'locations', (
      SELECT json_agg(json_build_array(code, sellable,
                        ${dayOf('((SELECT now FROM clock) AT TIME ZONE time_zone)::date')}) ORDER BY priority, code)
      FROM stockhold.locations),
    'balances', (
      SELECT json_agg(balance) FROM needed, LATERAL (
        SELECT ${UNTRACKED_BALANCE} AS balance FROM stockhold.balances b
        WHERE b.sku = needed.sku AND b.lot = '' OFFSET 0) found),
    'overdue', (
      SELECT json_agg(sku) FROM needed, LATERAL (
        SELECT FROM stockhold.allocations a WHERE a.sku = needed.sku AND a.open_until <= (SELECT now FROM clock)
        ORDER BY a.open_until LIMIT 1) found),
    'reservations', (SELECT json_agg(${RESERVATION}) FROM stockhold.reservations r WHERE r.id = ANY ($2::uuid[])),
    'owners', (
      SELECT json_agg(json_build_array(name, owner.id, owner.overdue))
      FROM unnest($3::text[]) name, LATERAL (${liveOwnerOf('name')}) owner),
    'remembered', (
      SELECT json_agg(record) FROM (SELECT unnest($4::text[]) AS client, unnest($5::text[]) AS key) asked, LATERAL (
        SELECT json_build_array(i.client, i.key, i.fingerprint, i.created, i.body) AS record
        FROM stockhold.idempotency i WHERE i.client = asked.client AND i.key = asked.key OFFSET 0) found)
  ), ${PATIENT_LOCKS}`);
