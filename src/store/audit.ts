import type { EntityManager } from 'typeorm';
import { REBUILD_TOTALS, SUMS_OF_LOTS, TOTAL } from './lot-totals.js';
import { IS_OPEN, IS_WAITING, lotOf, PAID, skuOf } from './predicates.js';

export interface Discrepancy {
  sku: string;
  location: string | null;
  lot: string | null;
  counter: string;
  recorded: number;
  expected: number;
  against: string;
}

const MAX_DISCREPANCIES = 1_000;
const BALANCE = 'item_id, lot_number, location_id';

/** What the ledger adds up to for each balance, and what orders are missing of each item. */
const LEDGER = `SELECT ${BALANCE}, sum(on_hand) AS on_hand, sum(held) AS held, sum(committed) AS committed
  FROM stockhold.movements GROUP BY ${BALANCE}`;
const MISSING = `SELECT item_id, sum(shortfall) AS shortfall, sum(backordered) AS backordered
  FROM stockhold.allocations a WHERE ${IS_WAITING} GROUP BY item_id`;

/** What is still due of each item, and what transfers say is in transit of each balance. */
const DUE = 'SELECT item_id, sum(due) AS due FROM stockhold.incoming_lines WHERE due > 0 GROUP BY item_id';
const TRANSIT = '(SELECT id FROM stockhold.locations WHERE transit)';
const ON_THEIR_WAY = `SELECT n.item_id, coalesce(l.number, 0) AS lot_number, ${TRANSIT} AS location_id, sum(n.due) AS due
  FROM stockhold.incoming_lines n JOIN stockhold.incoming h ON h.id = n.incoming_id
  LEFT JOIN stockhold.lots l ON l.item_id = n.item_id AND l.code = n.lot AND NOT l.merged
  WHERE n.due > 0 AND h.from_id IS NOT NULL GROUP BY 1, 2`;

// Sums of a double are exact in this range and quicker, and only what differs is joined to its balance.
const counters = (sign: string): string =>
  ['on_hand', 'held', 'committed'].map((counter) => `${sign}${counter}::float8 AS ${counter}`).join();
const OFF_LEDGER = `SELECT ${BALANCE}, sum(on_hand) AS on_hand, sum(held) AS held, sum(committed) AS committed
  FROM (SELECT ${BALANCE}, ${counters('-')} FROM stockhold.balances
        UNION ALL SELECT ${BALANCE}, ${counters('')} FROM stockhold.movements) entries
  GROUP BY ${BALANCE} HAVING sum(on_hand) <> 0 OR sum(held) <> 0 OR sum(committed) <> 0`;

// One statement sees one moment, so the audit needs no lock and may run under load.
const DISCREPANCIES = `
  WITH allocated AS (
    SELECT ${BALANCE}, sum(quantity) FILTER (WHERE open_until < ${PAID}) AS held,
           sum(quantity) FILTER (WHERE open_until = ${PAID}) AS committed
    FROM stockhold.allocations a WHERE location_id > 0 AND ${IS_OPEN} GROUP BY ${BALANCE})
  SELECT ${skuOf('compared.item_id')} AS sku, (SELECT code FROM stockhold.locations WHERE id = location_id) AS location,
         ${lotOf('compared', 'code')} AS lot, counter, coalesce(recorded, 0) AS recorded, coalesce(expected, 0) AS expected, against
  FROM (
    SELECT ${BALANCE}, counter, recorded, coalesce(recorded, 0) + coalesce(gap, 0)::bigint AS expected, 'ledger' AS against
    FROM (${OFF_LEDGER}) m LEFT JOIN LATERAL (
           SELECT on_hand, held, committed FROM stockhold.balances
           WHERE (${BALANCE}) = (m.item_id, m.lot_number, m.location_id) OFFSET 0) b ON true,
         LATERAL (VALUES ('onHand', b.on_hand, m.on_hand), ('held', b.held, m.held),
                         ('committed', b.committed, m.committed)) pair (counter, recorded, gap)
    UNION ALL
    SELECT ${BALANCE}, pair.*
    FROM (SELECT * FROM stockhold.balances WHERE held <> 0 OR committed <> 0) b FULL JOIN allocated a USING (${BALANCE}),
         LATERAL (VALUES ('held', b.held, a.held, 'allocations'), ('committed', b.committed, a.committed, 'allocations')) pair
    UNION ALL
    SELECT item_id, NULL, NULL, pair.*
    FROM (SELECT id AS item_id, shortfall, backordered FROM stockhold.items WHERE shortfall + backordered > 0) i
         FULL JOIN (${MISSING}) a USING (item_id),
         LATERAL (VALUES ('shortfall', i.shortfall, a.shortfall, 'allocations'),
                         ('backordered', i.backordered, a.backordered, 'allocations')) pair
    UNION ALL
    SELECT item_id, NULL, NULL, 'incoming', i.incoming, n.due, 'incoming'
    FROM (SELECT id AS item_id, incoming FROM stockhold.items WHERE incoming <> 0) i FULL JOIN (${DUE}) n USING (item_id)
    UNION ALL
    SELECT ${BALANCE}, 'onHand', b.on_hand, n.due, 'incoming'
    FROM (SELECT * FROM stockhold.balances WHERE location_id = ${TRANSIT}) b FULL JOIN (${ON_THEIR_WAY}) n USING (${BALANCE})
    UNION ALL
    SELECT item_id, NULL, location_id, pair.*
    FROM stockhold.lot_totals t FULL JOIN (${SUMS_OF_LOTS}) b USING (${TOTAL}),
         LATERAL (VALUES ('onHand', t.on_hand, b.on_hand, 'lots'), ('held', t.held, b.held, 'lots'),
                         ('committed', t.committed, b.committed, 'lots')) pair
  ) compared
  WHERE coalesce(recorded, 0) <> coalesce(expected, 0) ORDER BY 1, 2, 3, 4, 7 LIMIT ${MAX_DISCREPANCIES}`;

/** In a transaction. It reads the whole ledger, and is the one report that is given a second core. */
export async function findDiscrepancies(database: EntityManager): Promise<Discrepancy[]> {
  await database.query(`SET LOCAL work_mem = '128MB'; SET LOCAL max_parallel_workers_per_gather = 1`);
  return database.query(DISCREPANCIES);
}

const REPAIR = [
  `INSERT INTO stockhold.balances (${BALANCE}, on_hand, held, committed, moved_at, expires_on, withdrawn)
   SELECT ${BALANCE}, coalesce(on_hand, 0), coalesce(held, 0), coalesce(committed, 0), stockhold.clock(),
          coalesce(${lotOf('known', 'expires_on')}, 'infinity'), coalesce(${lotOf('known', `status <> 'active'`)}, false)
   FROM ((SELECT ${BALANCE} FROM stockhold.balances WHERE item_id = $1) b
         FULL JOIN (SELECT * FROM (${LEDGER}) sums WHERE item_id = $1) m USING (${BALANCE})) known
   ON CONFLICT (${BALANCE}) DO UPDATE SET on_hand = excluded.on_hand, held = excluded.held, committed = excluded.committed`,
  ...REBUILD_TOTALS,
  `UPDATE stockhold.items SET (shortfall, backordered) = (
     SELECT coalesce(sum(shortfall), 0), coalesce(sum(backordered), 0) FROM (${MISSING}) a WHERE a.item_id = $1),
     incoming = coalesce((SELECT due FROM (${DUE}) n WHERE n.item_id = $1), 0)
   WHERE id = $1`,
];

/** Sets an item's counters back to what the ledger says, under its lock. It writes no movement, since no stock moves. */
export const repairCounters = (database: EntityManager, sku: string): Promise<void> =>
  database.transaction('READ COMMITTED', async (transaction) => {
    const [item] = await transaction.query<{ id: number }[]>(
      'SELECT id FROM stockhold.items WHERE sku = $1 FOR NO KEY UPDATE',
      [sku],
    );
    if (item) for (const sql of REPAIR) await transaction.query(sql, [item.id]);
  });
