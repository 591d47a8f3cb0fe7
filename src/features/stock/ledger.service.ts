import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { MovementEntity } from '../../store/entities.js';
import { keyIn, type Page, pageOf } from '../../platform/http/page.js';
import type { MovementDto, MovementsQuery } from './ledger.dto.js';

const viewOf = ({
  id,
  at,
  kind,
  sku,
  location,
  lot,
  onHand,
  held,
  committed,
  client,
  reservationId,
  cause,
}: MovementEntity): MovementDto => ({
  id,
  createdAt: at.toISOString(),
  kind,
  sku,
  location,
  lot: lot || null,
  delta: onHand,
  heldDelta: held,
  committedDelta: committed,
  client,
  reservationId,
  causeId: cause?.id ?? null,
  reason: cause?.reason ?? null,
  reference: cause?.reference ?? null,
  note: cause?.note ?? null,
});

/** The ledger is indexed by location first, so its newest rows are among the newest of each location. */
const NEWEST = `(m.location, m.id) IN (
  SELECT newest.location, newest.id FROM stockhold.locations place, LATERAL (
    SELECT location, id FROM stockhold.movements WHERE location = place.code AND id < :before ORDER BY id DESC LIMIT :take
  ) newest ORDER BY newest.id DESC LIMIT :take)`;

/** Otherwise a busy item and another item's busy lot are searched to the end for a row of both. */
const LOT_IS_OF_ITEM = 'EXISTS (SELECT FROM stockhold.lots WHERE sku = :sku AND code = :lot)';

@Injectable()
export class LedgerService {
  constructor(private readonly database: Database) {}

  /** Newest first. */
  async list({ cursor, limit, ...filters }: MovementsQuery): Promise<Page<MovementDto>> {
    const before = keyIn(cursor, ['number'])?.[0] ?? Number.MAX_SAFE_INTEGER;
    const select = this.database.createQueryBuilder(MovementEntity, 'm').where(filters);
    select.andWhere(Object.keys(filters).length > 0 ? 'm.id < :before' : NEWEST, { before, take: limit + 1 });
    if (filters.sku && filters.lot) select.andWhere(LOT_IS_OF_ITEM, filters);
    const movements = await select
      .orderBy('m.id', 'DESC')
      .limit(limit + 1)
      .getMany();
    return pageOf(movements.map(viewOf), limit, (movement) => [movement.id]);
  }
}
