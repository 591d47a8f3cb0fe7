import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { sell } from '../../inventory/commands/sell.js';
import type { ReservationView } from '../../inventory/reservation-view.js';
import { Database } from '../../platform/database/database.js';
import type { Caller } from '../../platform/http/route.js';
import { Refusal } from '../../refusal.js';
import { adjustmentLinesOf } from '../stock/adjustment-lines.js';
import type { SaleDto } from './sales.dto.js';

@Injectable()
export class SalesService {
  constructor(
    private readonly engine: Engine,
    private readonly database: Database,
  ) {}

  async sell(request: SaleDto, caller: Caller) {
    const read = await adjustmentLinesOf(
      this.database,
      request.lines.map(({ sku, barcode, lot, quantity }) => ({ sku, barcode, lot, delta: quantity })),
    );
    // A refusal goes through the engine too: a retry must be replayed even if its GTIN has moved since.
    if (read instanceof Refusal)
      return this.engine.run<ReservationView>({ lane: 'checkout', lines: [], decide: () => read }, caller);
    const lines = read.map((line) => ({ ...line, quantity: (line as { delta: number }).delta }));
    const occurredAt = request.occurredAt === undefined ? undefined : Date.parse(request.occurredAt);
    return this.engine.run(sell(Object.assign({}, request, { lines, occurredAt })), caller);
  }
}
