import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { editBatch, LOADED_SERIALS, noSuchBatch, readBatch } from '../../inventory/commands/edit-batch.js';
import { editLot, noSuchLot, putLot } from '../../inventory/commands/edit-lot.js';
import { renameLot } from '../../inventory/commands/rename-lot.js';
import { previewedIf } from '../../inventory/preview.js';
import { dateOf, dayOf } from '../../dates.js';
import { Refusal } from '../../refusal.js';
import { Reports } from '../../platform/database/reports.js';
import { findLots } from '../../store/lots.js';
import { trace, type Traced } from '../../store/traces.js';
import { keyIn, type Page, pageOf, type PageQuery } from '../../platform/http/page.js';
import type { Caller } from '../../platform/http/route.js';
import { Settling } from '../expiry/settling.js';
import type {
  BatchEditDto,
  BatchParams,
  ListedLotDto,
  LotEditDto,
  LotParams,
  LotRenameDto,
  LotsQuery,
  NewLotDto,
  TraceDto,
} from './lots.dto.js';

export const notFound = (traced: Traced): Refusal =>
  'lot' in traced ? noSuchLot(traced.sku, traced.lot) : noSuchBatch(traced.sku, traced.batch);

@Injectable()
export class LotsService {
  constructor(
    private readonly engine: Engine,
    private readonly reports: Reports,
    private readonly settling: Settling,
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

  readBatch({ sku, batch }: BatchParams, caller: Caller) {
    return this.engine.run(readBatch(sku, batch), caller);
  }

  async editBatch({ sku, batch }: BatchParams, edit: BatchEditDto, caller: Caller) {
    const answer = await this.engine.run(
      previewedIf(caller.dryRun, editBatch(sku, batch, edit, caller)),
      caller,
    );
    const view = answer instanceof Refusal || caller.dryRun ? undefined : answer.result;
    if (view && view.onHand > LOADED_SERIALS && !view.remaining) await this.settling.settleIfSmall(sku);
    return answer;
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

  /** Every order that holds or has received units of the lot or batch, newest first. */
  async trace(traced: Traced, { cursor, limit }: PageQuery): Promise<Page<TraceDto> | Refusal> {
    const before = keyIn(cursor, ['uuid'])?.[0];
    const orders = await this.reports.list((database) => trace(database, traced, before, limit + 1));
    return orders ? pageOf(orders, limit, (order) => [order.reservationId]) : notFound(traced);
  }
}
