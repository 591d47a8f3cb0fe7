import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { review } from '../../inventory/commands/review.js';
import { Database } from '../../platform/database/database.js';
import type { AuditDto, AuditProblemDto } from './ledger.dto.js';

const MAX_PROBLEMS = 1_000;

/** What the ledger adds up to for each balance, and what orders are missing of each item. */
const LEDGER = `SELECT sku, lot, location, sum(on_hand) AS on_hand, sum(held) AS held, sum(committed) AS committed
  FROM stockhold.movements GROUP BY sku, lot, location`;
const MISSING = `SELECT sku, sum(shortfall) AS shortfall, sum(backordered) AS backordered
  FROM stockhold.allocations WHERE location = '' AND open_until IS NOT NULL GROUP BY sku`;

// One statement sees one moment, so the audit needs no lock and may run under load.
const PROBLEMS = `
  WITH allocated AS (
    SELECT sku, lot, location, sum(quantity) FILTER (WHERE open_until < 'infinity') AS held,
           sum(quantity) FILTER (WHERE open_until = 'infinity') AS committed
    FROM stockhold.allocations WHERE location <> '' AND open_until IS NOT NULL GROUP BY sku, lot, location)
  SELECT sku, location, nullif(lot, '') AS lot, counter, coalesce(recorded, 0) AS recorded,
         coalesce(expected, 0) AS expected, against
  FROM (
    SELECT sku, location, lot, pair.*
    FROM stockhold.balances b FULL JOIN (${LEDGER}) m USING (sku, lot, location)
         FULL JOIN allocated a USING (sku, lot, location),
         LATERAL (VALUES ('onHand', b.on_hand, m.on_hand, 'ledger'), ('held', b.held, m.held, 'ledger'),
                         ('committed', b.committed, m.committed, 'ledger'), ('held', b.held, a.held, 'allocations'),
                         ('committed', b.committed, a.committed, 'allocations')) pair (counter, recorded, expected, against)
    UNION ALL
    SELECT sku, NULL, NULL, pair.* FROM stockhold.items i FULL JOIN (${MISSING}) a USING (sku),
         LATERAL (VALUES ('shortfall', i.shortfall, a.shortfall, 'allocations'),
                         ('backordered', i.backordered, a.backordered, 'allocations')) pair
  ) compared
  WHERE coalesce(recorded, 0) <> coalesce(expected, 0) ORDER BY 1, 2, 3, 4, 7 LIMIT ${MAX_PROBLEMS}`;

const REPAIR = [
  'SELECT FROM stockhold.items WHERE sku = $1 FOR NO KEY UPDATE',
  `INSERT INTO stockhold.balances (sku, lot, location, on_hand, held, committed, moved_at, expires_on, receipt)
   SELECT $1, lot, location, coalesce(m.on_hand, 0), coalesce(m.held, 0), coalesce(m.committed, 0), stockhold.clock(),
          coalesce(l.expires_on, 'infinity'), coalesce(l.receipt, 0)
   FROM (SELECT lot, location FROM stockhold.balances WHERE sku = $1) b
   FULL JOIN (SELECT * FROM (${LEDGER}) sums WHERE sku = $1) m USING (lot, location)
   LEFT JOIN stockhold.lots l ON l.sku = $1 AND l.code = lot
   ON CONFLICT (sku, lot, location)
   DO UPDATE SET on_hand = excluded.on_hand, held = excluded.held, committed = excluded.committed`,
  `UPDATE stockhold.items SET (shortfall, backordered) = (
     SELECT coalesce(sum(shortfall), 0), coalesce(sum(backordered), 0) FROM (${MISSING}) a WHERE a.sku = $1)
   WHERE sku = $1`,
];

@Injectable()
export class AuditService {
  constructor(
    private readonly engine: Engine,
    private readonly database: Database,
  ) {}

  async audit(): Promise<AuditDto> {
    const problems = await this.database.query<AuditProblemDto[]>(PROBLEMS);
    return { ok: problems.length === 0, problems };
  }

  /**
   * Sets counters back to what the ledger says, under the item's lock. It writes no movement, since no
   * stock moves. Returns the audit that follows, and the SKUs that it went through.
   */
  async repair(): Promise<AuditDto & { repaired: string[] }> {
    const repaired = new Set<string>();
    for (;;) {
      const audit = await this.audit();
      const skus = new Set(audit.problems.map((it) => it.sku).filter((sku) => !repaired.has(sku)));
      if (skus.size === 0) return { ok: audit.ok, problems: audit.problems, repaired: [...repaired] };
      for (const sku of skus) {
        await this.database.transaction('READ COMMITTED', async (manager) => {
          for (const sql of REPAIR) await manager.query(sql, [sku]);
        });
        // Restored units may cover a shortfall, or cross a level.
        await this.engine.result(review([{ sku }]));
        repaired.add(sku);
      }
    }
  }
}
