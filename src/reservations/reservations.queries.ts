import type { SelectQueryBuilder } from 'typeorm';
import type { Database } from '../platform/database/database.js';
import { AllocationEntity, ReservationEntity } from '../platform/database/entities.js';
import { keyIn } from '../platform/http/page.js';
import type { ReservationsQuery } from './requests.dto.js';

const OVERDUE = 'r.expires_at <= (SELECT stockhold.clock())';

/** Lets a search for other orders pass over a rush of holds without fetching each one's reservation. */
const NOT_HELD = `(a.open_until IS NULL OR a.open_until = 'infinity')`;

/** Ends a search for holds at the oldest one, short of the item's whole history. */
const AMONG_HOLDS = `a.reservation_id >= (
  SELECT id FROM stockhold.reservations WHERE status = 'held' ORDER BY status, id LIMIT 1)`;

/** Each with what it implies for an allocation. An overdue hold is expired, whatever its row still says. */
function statusConditions({ status }: ReservationsQuery): [condition: string, implied: string][] {
  if (!status) return [['true', 'true']];
  if (status === 'held') return [[`r.status = 'held' AND NOT ${OVERDUE}`, AMONG_HOLDS]];
  const stored: [string, string] = ['r.status = :status', NOT_HELD];
  return status === 'expired' ? [stored, [`r.status = 'held' AND ${OVERDUE}`, AMONG_HOLDS]] : [stored];
}

/** An emptied allocation counts only for a reservation that has ended: a live one has moved on from it. */
const INVOLVED = `(a.quantity + a.fulfilled + a.shortfall + a.backordered > 0
  OR r.status IN ('released', 'expired') OR ${OVERDUE})`;

function allocationConditions({ sku, location }: ReservationsQuery, implied: string): (string | null)[] {
  if (!sku && !location) return [null];
  const at = location ? `a.location = :location AND ${implied}` : implied;
  return sku ? [`a.sku = :sku AND ${at}`, `a.kit = :sku AND a.kit <> '' AND ${at}`] : [at];
}

/**
 * The ids of a page and one more, newest first. Each alternative is a query of its own, which an index
 * can answer in order; joined by OR they would have to be read whole and sorted.
 */
export async function findReservationIds(
  database: Database,
  query: ReservationsQuery,
  client?: string,
): Promise<string[]> {
  const { reference, limit } = query;
  const before = keyIn(query.cursor, ['uuid'])?.[0];
  const alternatives: SelectQueryBuilder<ReservationEntity>[] = [];
  for (const [status, implied] of statusConditions(query)) {
    for (const allocation of allocationConditions(query, implied)) {
      const select = database.createQueryBuilder(ReservationEntity, 'r').select('r.id', 'id').where(status);
      if (reference) select.andWhere('r.reference = :reference');
      if (client) select.andWhere('r.client = :client');
      if (before) select.andWhere('r.id < :before');
      if (allocation) {
        // Repeats the cursor's bound, which PostgreSQL does not carry across a join.
        const bounded = before ? `${allocation} AND a.reservation_id < :before` : allocation;
        select
          .innerJoin(AllocationEntity, 'a', `a.reservation_id = r.id AND ${bounded} AND ${INVOLVED}`)
          .distinct();
      }
      alternatives.push(
        select
          .setParameters({ ...query, client, before })
          .orderBy('r.id', 'DESC')
          .limit(limit + 1),
      );
    }
  }
  const found = await Promise.all(alternatives.map((select) => select.getRawMany<{ id: string }>()));
  return [...new Set(found.flat().map((row) => row.id))]
    .sort()
    .reverse()
    .slice(0, limit + 1);
}
