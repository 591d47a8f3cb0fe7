import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { editLot, noSuchLot, putLot } from '../../inventory/commands/edit-lot.js';
import { renameLot } from '../../inventory/commands/rename-lot.js';
import { previewedIf } from '../../inventory/preview.js';
import { dateOf, dayOf } from '../../dates.js';
import type { Refusal } from '../../refusal.js';
import { Reports } from '../../platform/database/reports.js';
import { findLots, traceLot } from '../../store/lots.js';
import { keyIn, type Page, pageOf, type PageQuery } from '../../platform/http/page.js';
import type { Caller } from '../../platform/http/route.js';
import type {
  ListedLotDto,
  LotEditDto,
  LotParams,
  LotRenameDto,
  LotsQuery,
  NewLotDto,
  TraceDto,
} from './lots.dto.js';

@Injectable()
export class LotsService {
  constructor(
    private readonly engine: Engine,
    private readonly reports: Reports,
  ) {}

  edit({ sku, lot }: LotParams, edit: LotEditDto, caller: Caller) {
    return this.engine.run(previewedIf(caller.dryRun, editLot(sku, lot, edit, caller)), caller);
  }

  put({ sku, lot }: LotParams, request: NewLotDto, caller: Caller) {
    return this.engine.run(putLot(sku, lot, request, caller), caller);
  }

  rename({ sku, lot }: LotParams, request: LotRenameDto, caller: Caller) {
    return this.engine.run(
      previewedIf(caller.dryRun, renameLot(sku, lot, request, caller.leaseToken)),
      caller,
    );
  }

  /** Earliest expiry first. */
  async list({ expiresBefore, cursor, limit, ...filters }: LotsQuery): Promise<Page<ListedLotDto>> {
    const lots = await this.reports.list((database) =>
      findLots(database, {
        ...filters,
        expiresBefore: expiresBefore && dateOf(dayOf(expiresBefore)),
        after: keyIn(cursor, ['date', 'name', 'name']),
        count: limit + 1,
      }),
    );
    return pageOf(lots, limit, (it) => [it.expiresOn ?? 'infinity', it.sku, it.lot]);
  }

  /** Every order that holds or has received units of the lot, newest first. */
  async trace({ sku, lot }: LotParams, { cursor, limit }: PageQuery): Promise<Page<TraceDto> | Refusal> {
    const before = keyIn(cursor, ['uuid'])?.[0];
    const orders = await this.reports.list((database) => traceLot(database, sku, lot, before, limit + 1));
    return orders ? pageOf(orders, limit, (order) => [order.reservationId]) : noSuchLot(sku, lot);
  }
}
