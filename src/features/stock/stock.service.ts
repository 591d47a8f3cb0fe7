import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { adjust, type AdjustmentView } from '../../inventory/commands/adjust.js';
import { readStock } from '../../inventory/commands/read-stock.js';
import { transfer } from '../../inventory/commands/transfer.js';
import { Refusal } from '../../refusal.js';
import { Database } from '../../platform/database/database.js';
import type { Caller } from '../../platform/http/route.js';
import { adjustmentLinesOf } from './adjustment-lines.js';
import type { AdjustDto, TransferRequestDto } from './stock.dto.js';

@Injectable()
export class StockService {
  constructor(
    private readonly engine: Engine,
    private readonly database: Database,
  ) {}

  read(sku: string, limit?: number) {
    return this.engine.run(readStock(sku, limit));
  }

  async adjust(request: AdjustDto, caller: Caller) {
    const lines = await adjustmentLinesOf(this.database, request.lines);
    // A refusal goes through the engine too: a retry must be replayed even if its GTIN has moved since.
    if (lines instanceof Refusal)
      return this.engine.run<AdjustmentView>({ lane: 'backoffice', lines: [], decide: () => lines }, caller);
    return this.engine.run(adjust(Object.assign({}, request, { lines }), caller.leaseToken), caller);
  }

  transfer(request: TransferRequestDto, caller: Caller) {
    return this.engine.run(transfer(request, caller.leaseToken), caller);
  }
}
