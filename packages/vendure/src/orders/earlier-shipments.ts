import { Injectable } from '@nestjs/common';
import type { Fulfillment, Order, RequestContext } from '@vendure/core';
import { Database, orderLinkOf } from '../database.js';
import { PRIORITY } from '../entities.js';
import { Figures } from '../figures/figures.js';
import { Outbox } from '../sync/outbox.js';
import { unitsOf } from './fulfillments.js';
import { type LineFacts, readOrder } from './order-facts.js';
import { earlierOf } from './tally.js';

/** Restocks goods that shipped before their variant came to Stockhold, which has no shipment to take back. */
@Injectable()
export class EarlierShipments {
  constructor(
    private readonly database: Database,
    private readonly figures: Figures,
    private readonly outbox: Outbox,
  ) {}

  lineCancelled(ctx: RequestContext, code: string, lineId: string, quantityBefore: number): Promise<void> {
    return this.restock(ctx, code, (line) =>
      String(line.id) === lineId ? { ...line, quantity: quantityBefore } : line,
    );
  }

  async fulfillmentCancelled(
    ctx: RequestContext,
    { id, lines }: Fulfillment,
    orders: Order[],
  ): Promise<void> {
    for (const { code } of orders) {
      await this.restock(ctx, code, (line) => ({
        ...line,
        shipments: [...line.shipments, { fulfillmentId: String(id), quantity: unitsOf([line], lines) }],
      }));
    }
  }

  /** `before` gives a line as it was. */
  private async restock(
    ctx: RequestContext,
    code: string,
    before: (line: LineFacts) => LineFacts,
  ): Promise<void> {
    const db = this.database.of(ctx);
    const [order, link] = [(await readOrder(db, code))!, await orderLinkOf(db, code)];
    const out = (line: LineFacts) => Math.min(line.quantity, earlierOf(line, link));
    for (const line of order.lines) {
      const [delta, { variantId }] = [out(before(line)) - out(line), line];
      const place = delta > 0 && (await this.figures.placeOf(ctx, variantId));
      if (!place) continue;
      const data = { at: place.stockLocationId, change: { delta }, note: `Came back from order ${code}.` };
      await this.outbox.add(ctx, [
        { kind: 'stock', subject: variantId, variantId, priority: PRIORITY.movement, data },
      ]);
    }
  }
}
