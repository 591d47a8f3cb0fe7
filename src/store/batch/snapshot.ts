import { PATIENT_LOCKS } from '../../platform/database/begin.js';
import { statement } from '../../platform/database/statement.js';
import { isOverdue, isOverdueHold, KEEPS_REFERENCE } from '../predicates.js';
import { type DirectoryRow, directoryUnless } from './directory.js';
import { ITEM_IDS } from './items.js';
import { type BalanceRow, RESERVATION, type ReservationRow, UNTRACKED_BALANCES } from './rows.js';
import { RESERVATIONS_FIT } from './sizes.js';

export interface Snapshot {
  micros: number;
  /** How long the locking took, without the network's share. */
  lockingMs: number;
  directory: DirectoryRow | null;
  balances: BalanceRow[];
  /** Ids of the items that have overdue holds. */
  overdue: number[];
  reservations: ReservationRow[];
  owners: [clientId: number, reference: string, id: string, overdue: boolean][];
  remembered: [clientId: number, key: string, fingerprint: string, created: boolean, body: string][];
}

export const liveOwnerOf = (clientId: string, reference: string, now: string): string => `
  SELECT r.id, ${isOverdueHold(now)} AS overdue FROM stockhold.reservations r
  WHERE r.reference = ${reference} AND r.client_id = ${clientId} AND ${KEEPS_REFERENCE} LIMIT 1`;

/** While no hold at all is overdue, no item needs to be asked. */
const ANY_OVERDUE = `SELECT true FROM stockhold.reservations r WHERE ${isOverdueHold('now')} ORDER BY expires_at LIMIT 1`;

/**
 * A batch's first read. It is a statement of its own, after the locking one, because a statement that
 * waited for a lock still sees other rows as they were before it waited.
 *
 * $1 the directory's version, $2 reservations, $3 and $4 clients and their references, $5 and $6 clients and their keys,
 * $7 the near locations.
 */
const snapshot = (reservations: string, balances: string) =>
  statement(
    `WITH batch AS MATERIALIZED (SELECT stockhold.clock() AS now, ${ITEM_IDS} AS items)
     SELECT (extract(epoch FROM now) * 1000000)::bigint, date_part('epoch', now - transaction_timestamp()),
       ${directoryUnless('$1')},
       (SELECT ${UNTRACKED_BALANCES} FROM stockhold.balances b WHERE b.item_id = ANY (items) AND b.lot_number = 0 AND ${balances}),
       (SELECT json_agg(item) FROM unnest(items) item, LATERAL (
          SELECT FROM stockhold.allocations a WHERE a.item_id = item AND ${isOverdue('now')} ORDER BY a.open_until LIMIT 1) found
        WHERE (${ANY_OVERDUE})),
       ${reservations},
       (SELECT json_agg(json_build_array(asked.client, asked.name, owner.id, owner.overdue))
        FROM (SELECT unnest($3::integer[]) AS client, unnest($4::text[]) AS name) asked,
             LATERAL (${liveOwnerOf('asked.client', 'asked.name', 'now')}) owner),
       (SELECT json_agg(record) FROM (SELECT unnest($5::integer[]) AS client, unnest($6::text[]) AS key) asked, LATERAL (
          SELECT json_build_array(i.client_id, i.key, i.fingerprint, i.created, i.body) AS record
          FROM stockhold.idempotency i WHERE i.client_id = asked.client AND i.key = asked.key OFFSET 0) found),
       $2::uuid[] IS NULL, ${PATIENT_LOCKS}
     FROM batch`,
    (fields): Snapshot => {
      const list = (at: number) => JSON.parse(fields[at] ?? '[]') as never[];
      return {
        micros: Number(fields[0]),
        lockingMs: Number(fields[1]) * 1000,
        directory: JSON.parse(fields[2] ?? 'null') as DirectoryRow | null,
        balances: list(3),
        overdue: list(4),
        reservations: list(5),
        owners: list(6),
        remembered: list(7),
      };
    },
  );

const RESERVATIONS = `(SELECT json_agg(${RESERVATION}) FROM stockhold.reservations r WHERE r.id = ANY ($2::uuid[]) AND ${RESERVATIONS_FIT})`;

const snapshots = (reservations: string) => ({
  everywhere: snapshot(reservations, '$7::smallint[] IS NULL'),
  near: snapshot(reservations, 'b.location_id = ANY ($7::smallint[])'),
});

/** A batch of new carts is spared the start-up of the plan that reads reservations. */
export const READ_SNAPSHOT = { items: snapshots('NULL'), reservations: snapshots(RESERVATIONS) };
