import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { editLot, noSuchLot, putLot } from '../../inventory/commands/edit-lot.js';
import { dateOf, dayOf } from '../../dates.js';
import type { Refusal } from '../../refusal.js';
import { Database } from '../../platform/database/database.js';
import { LotEntity } from '../../store/entities.js';
import { keyIn, type Page, pageOf, type PageQuery } from '../../platform/http/page.js';
import type { Caller } from '../../platform/http/route.js';
import type { LotDto, LotEditDto, LotParams, LotsQuery, NewLotDto, TraceDto } from './lots.dto.js';

const LOT_BALANCES = 'FROM stockhold.balances x WHERE x.sku = l.sku AND x.lot = l.code';
const total = (column: string): string => `(SELECT coalesce(sum(x.${column}), 0) ${LOT_BALANCES})`;
// Found by deadline alone: any other index would read all of the item's or the lot's history.
const OVERDUE_UNITS = `(SELECT coalesce(sum(x.quantity) FILTER (WHERE x.lot = l.code), 0) FROM stockhold.allocations x
  WHERE x.sku = l.sku AND x.open_until BETWEEN '-infinity' AND (SELECT stockhold.clock()))`;

// An overdue hold holds nothing.
const TRACE = `
  SELECT found.id AS "reservationId", r.reference, r.status, found.quantity, found.fulfilled, found.returned
  FROM (SELECT reservation_id AS id, sum(quantity + fulfilled) AS quantity,
               sum(fulfilled) AS fulfilled, sum(returned) AS returned
        FROM stockhold.allocations
        WHERE sku = $1 AND lot = $2 AND lot <> '' AND ($3::uuid IS NULL OR reservation_id < $3)
          AND (fulfilled > 0 OR open_until > (SELECT stockhold.clock()))
        GROUP BY reservation_id ORDER BY reservation_id DESC LIMIT $4) found
  JOIN stockhold.reservations r USING (id) ORDER BY found.id DESC`;

@Injectable()
export class LotsService {
  constructor(
    private readonly engine: Engine,
    private readonly database: Database,
  ) {}

  edit({ sku, lot }: LotParams, edit: LotEditDto, caller: Caller) {
    return this.engine.run(editLot(sku, lot, edit, caller), caller);
  }

  put({ sku, lot }: LotParams, request: NewLotDto, caller: Caller) {
    return this.engine.run(putLot(sku, lot, request, caller), caller);
  }

  /** Earliest expiry first. */
  async list({ sku, lot, status, expiresBefore, inStock, cursor, limit }: LotsQuery): Promise<Page<LotDto>> {
    const select = this.database
      .createQueryBuilder(LotEntity, 'l')
      .select([
        'l.sku AS sku',
        'l.code AS lot',
        `nullif(l.expires_on, 'infinity') AS "expiresOn"`,
        'l.status AS status',
        'l.note AS note',
      ])
      .addSelect(total('on_hand'), 'onHand')
      .addSelect(`${total('held')} - ${OVERDUE_UNITS}`, 'held')
      .addSelect(total('committed'), 'committed')
      // Always true. The index by expiry is partial on it, which keeps that index out of the engine's plans.
      .where('l.expires_on IS NOT NULL');
    const [date, afterSku, afterLot] = keyIn(cursor, ['date', 'name', 'name']) ?? [];
    if (date)
      select.andWhere('(l.expires_on, l.sku, l.code) > (:date, :afterSku, :afterLot)', {
        date,
        afterSku,
        afterLot,
      });
    if (sku) select.andWhere('l.sku = :sku', { sku });
    if (lot) select.andWhere('l.code = :lot', { lot });
    if (status) select.andWhere('l.status = :status', { status });
    if (expiresBefore) select.andWhere('l.expires_on < :before', { before: dateOf(dayOf(expiresBefore)) });
    if (inStock) select.andWhere(`EXISTS (SELECT ${LOT_BALANCES} AND x.lot_state IS NOT NULL)`);
    const lots = await select
      .orderBy('l.expires_on')
      .addOrderBy('l.sku')
      .addOrderBy('l.code')
      .limit(limit + 1)
      .getRawMany<LotDto>();
    return pageOf(lots, limit, (it) => [it.expiresOn ?? 'infinity', it.sku, it.lot]);
  }

  /** Every order that holds or has received units of the lot, newest first. */
  async trace({ sku, lot }: LotParams, { cursor, limit }: PageQuery): Promise<Page<TraceDto> | Refusal> {
    const before = keyIn(cursor, ['uuid'])?.[0];
    if (!(await this.database.manager.existsBy(LotEntity, { sku, code: lot }))) return noSuchLot(sku, lot);
    const orders = await this.database.query<TraceDto[]>(TRACE, [sku, lot, before, limit + 1]);
    return pageOf(orders, limit, (order) => [order.reservationId]);
  }
}
