import { Injectable } from '@nestjs/common';
import { dateOf, dayOf } from '../../dates.js';
import { Engine } from '../../engine/engine.js';
import { adjust, type AdjustmentView } from '../../inventory/commands/adjust.js';
import { readLevels } from '../../inventory/commands/read-levels.js';
import { readStock } from '../../inventory/commands/read-stock.js';
import { transfer } from '../../inventory/commands/transfer.js';
import { previewedIf } from '../../inventory/preview.js';
import { LIMITS } from '../../limits.js';
import { Refusal } from '../../refusal.js';
import { Database } from '../../platform/database/database.js';
import { cursorOf, keyIn } from '../../platform/http/page.js';
import type { Caller } from '../../platform/http/route.js';
import { adjustmentLinesOf } from './adjustment-lines.js';
import type { LevelsQuery } from './levels.dto.js';
import type { AdjustDto, StockDto, StockQuery, TransferRequestDto } from './stock.dto.js';

@Injectable()
export class StockService {
  constructor(
    private readonly engine: Engine,
    private readonly database: Database,
  ) {}

  async read(
    sku: string,
    { cursor, limit = LIMITS.pageSize }: StockQuery,
    caller: Caller,
  ): Promise<StockDto | Refusal> {
    const key = keyIn(cursor, ['date', 'number', 'number']);
    const after = key && {
      expiresOn: key[0] === 'infinity' ? null : dayOf(key[0]!),
      number: Number(key[1]),
      rank: Number(key[2]),
    };
    const outcome = await this.engine.run(readStock(sku, Math.min(limit, LIMITS.pageSize), after), caller);
    if (outcome instanceof Refusal) return outcome;
    const { next, ...stock } = outcome.result;
    return {
      ...stock,
      nextCursor: next && cursorOf([dateOf(next.expiresOn) ?? 'infinity', next.number, next.rank]),
    };
  }

  levels(query: LevelsQuery, caller: Caller) {
    return this.engine.run(readLevels(query), caller);
  }

  async adjust(request: AdjustDto, caller: Caller) {
    const lines = await adjustmentLinesOf(this.database, request.lines);
    // A refusal goes through the engine too: a retry must be replayed even if its GTIN has moved since.
    if (lines instanceof Refusal)
      return this.engine.run<AdjustmentView>({ lane: 'backoffice', lines: [], decide: () => lines }, caller);
    const command = adjust(Object.assign({}, request, { lines }), caller.leaseToken);
    return this.engine.run(previewedIf(caller.dryRun, command), caller);
  }

  transfer(request: TransferRequestDto, caller: Caller) {
    return this.engine.run(previewedIf(caller.dryRun, transfer(request, caller.leaseToken)), caller);
  }
}
