import type { SelectQueryBuilder } from 'typeorm';
import type { Database } from '../../platform/database/database.js';
import { AllocationEntity, ReservationEntity } from '../../store/entities.js';
import { keyIn } from '../../platform/http/page.js';
import type { ReservationsQuery } from './requests.dto.js';

const OVERDUE = 'r.expires_at <= (SELECT stockhold.clock())';

/** Lets a search for other orders pass over a rush of holds without fetching each one's reservation. */
const NOT_HELD = `(a.open_until IS NULL OR a.open_until = 'infinity')`;

/** Spares a search all the history before the oldest reservation with this status. */
const sinceOldest = (status: string) => `a.reservation_id >= (
  SELECT id FROM stockhold.reservations WHERE status = ${status} ORDER BY status, id LIMIT 1)`;

type Alternative = [condition: string, impliedForAllocation: string];

/** An overdue hold is expired, whatever its row still says. */
function statusConditions({ status }: ReservationsQuery): Alternative[] {
  const held = (due: string): Alternative => [`r.status = 'held' AND ${due}`, sinceOldest(`'held'`)];
  const stored: Alternative = ['r.status = :status', `${NOT_HELD} AND ${sinceOldest(':status')}`];
  if (status === 'held') return [held(`NOT ${OVERDUE}`)];
  if (status === 'expired') return [stored, held(OVERDUE)];
  return [status ? stored : ['true', 'true']];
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
 * The ids of a page and one more. Each alternative is a query of its own, which an index
 * can answer in order; joined by OR they would have to be read whole and sorted.
 */
export async function findReservationIds(
  database: Database,
  query: ReservationsQuery,
  client?: string,
): Promise<string[]> {
  const { reference, limit } = query;
  const cursor = keyIn(query.cursor, ['uuid'])?.[0];
  const ascending = query.first === 'oldest';
  const pastCursor = ascending ? '> :cursor' : '< :cursor';
  const alternatives: SelectQueryBuilder<ReservationEntity>[] = [];
  for (const [status, implied] of statusConditions(query)) {
    for (const allocation of allocationConditions(query, implied)) {
      const select = database.createQueryBuilder(ReservationEntity, 'r').select('r.id', 'id').where(status);
      if (reference) select.andWhere('r.reference = :reference');
      if (client) select.andWhere('r.client = :client');
      if (cursor) select.andWhere(`r.id ${pastCursor}`);
      if (allocation) {
        // Repeats the cursor's bound, which PostgreSQL does not carry across a join.
        const bounded = cursor ? `${allocation} AND a.reservation_id ${pastCursor}` : allocation;
        select
          .innerJoin(AllocationEntity, 'a', `a.reservation_id = r.id AND ${bounded} AND ${INVOLVED}`)
          .distinct();
      }
      alternatives.push(
        select
          .setParameters({ ...query, client, cursor })
          .orderBy('r.id', ascending ? 'ASC' : 'DESC')
          .limit(limit + 1),
      );
    }
  }
  const found = await Promise.all(alternatives.map((select) => select.getRawMany<{ id: string }>()));
  const ids = [...new Set(found.flat().map((row) => row.id))].sort();
  return (ascending ? ids : ids.reverse()).slice(0, limit + 1);
}
