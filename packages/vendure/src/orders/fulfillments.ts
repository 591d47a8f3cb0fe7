import { Injectable } from '@nestjs/common';
import {
  type Fulfillment,
  type ID,
  isGraphQlErrorResult,
  type Order,
  OrderService,
  type RequestContext,
  UserInputError,
} from '@vendure/core';
import { findReservation } from '../checkout/reservations.js';
import { Database, itemLinksOf, lockOrder, orderLinkOf, saveOrderLink } from '../database.js';
import { PRIORITY, type Units } from '../entities.js';
import { Figures } from '../figures/figures.js';
import { sum } from '../lists.js';
import { Problem, Stockhold } from '../stockhold.js';
import { Outbox } from '../sync/outbox.js';
import { type OrderFacts, readOrder, shippedOf } from './order-facts.js';
import { concerns, talliesOf, type Tally } from './tally.js';

export const HANDLER = 'stockhold';

export interface LineInput {
  orderLineId: ID;
  quantity: number;
}

export const unitsOf = (lines: { id: ID }[], inputs: LineInput[]): number =>
  sum(inputs, (input) =>
    lines.some((it) => String(it.id) === String(input.orderLineId)) ? input.quantity : 0,
  );

/** Checks and records Vendure's fulfilments, and makes those that were shipped in Stockhold. */
@Injectable()
export class Fulfillments {
  /** The contexts in which a fulfilment is made for goods that Stockhold has shipped. */
  readonly shipped = new WeakSet<RequestContext>();

  constructor(
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly outbox: Outbox,
    private readonly figures: Figures,
    private readonly orders: OrderService,
  ) {}

  /** Vendure has checked the quantities, but not against a fulfilment that the worker was making meanwhile. */
  async lock(ctx: RequestContext, code: string, inputs: LineInput[]) {
    const db = this.database.of(ctx);
    await lockOrder(db, code);
    const order = (await readOrder(db, code))!;
    if (order.lines.some((line) => unitsOf([line], inputs) > Math.max(0, line.quantity - shippedOf(line))))
      throw new UserInputError('Some of these units have just been fulfilled.');
    const items = await itemLinksOf(
      db,
      order.lines.map((line) => line.variantId),
    );
    return { order, items, link: await orderLinkOf(db, code) };
  }

  /** Refuses, while the goods are still here, what Stockhold would refuse afterwards. */
  async check(ctx: RequestContext, orders: Order[], inputs: LineInput[]): Promise<void> {
    for (const code of orders.map((it) => it.code).sort()) {
      const { order, items, link } = await this.lock(ctx, code, inputs);
      const reservation = await this.stockhold.promptly((api) => findReservation(api, code));
      for (const tally of talliesOf(order, items, link, reservation)) {
        const units = unitsOf(tally.lines, inputs);
        const tracking = items.get(tally.variantId)!.levels?.tracking ?? 'none';
        const problem = units > 0 && problemOf(tally, units, tracking !== 'none');
        if (problem) throw new UserInputError(problem);
      }
    }
  }

  /** Runs after Vendure's own sale, which has locked the stock levels against a first sync. */
  async record(ctx: RequestContext, fulfillment: Fulfillment, orders: Order[]): Promise<void> {
    const db = this.database.of(ctx);
    for (const { code, lines } of orders) {
      const link = await orderLinkOf(db, code);
      const items = await itemLinksOf(
        db,
        lines.map((line) => line.productVariantId),
      );
      const units: Units = {};
      for (const line of lines) {
        const [item, quantity] = [
          items.get(String(line.productVariantId)),
          unitsOf([line], fulfillment.lines),
        ];
        if (quantity > 0 && concerns(item, link))
          units[item.variantId] = (units[item.variantId] ?? 0) + quantity;
      }
      const variantIds = Object.keys(units);
      if (variantIds.length === 0) continue;
      const state = fulfillment.handlerCode === HANDLER ? 'sending' : 'waiting';
      link.parcels.push({ fulfillmentId: String(fulfillment.id), state, units, counted: {}, places: [] });
      await saveOrderLink(db, link);
      await this.outbox.add(
        ctx,
        variantIds.map((variantId) => ({
          kind: 'order',
          subject: code,
          variantId,
          priority: PRIORITY.movement,
        })),
      );
    }
  }

  create(outer: RequestContext, lines: LineInput[], order: OrderFacts, trackingCode = ''): Promise<void> {
    return this.database.transaction(async (ctx) => {
      this.shipped.add(ctx);
      this.figures.waive(
        ctx,
        order.lines.map((line) => line.variantId),
      );
      const handler = { code: HANDLER, arguments: [{ name: 'trackingCode', value: trackingCode }] };
      const made = await this.orders.createFulfillment(ctx, { lines, handler });
      const result = isGraphQlErrorResult(made)
        ? made
        : await this.orders.transitionFulfillmentToState(ctx, made.id, 'Shipped');
      if (isGraphQlErrorResult(result))
        throw new Problem(`Its shipment could not be fulfilled here: ${result.message}`);
    }, outer);
  }

  async cancel(ctx: RequestContext, id: string): Promise<void> {
    const result = await this.orders.transitionFulfillmentToState(ctx, id, 'Cancelled');
    if (isGraphQlErrorResult(result))
      throw new Problem(
        `Its shipment was undone, and fulfilment ${id} cannot be cancelled: ${result.transitionError}`,
      );
  }
}

function problemOf(
  { sku, line, open, surplus, unsent }: Tally,
  units: number,
  isTracked: boolean,
): string | null {
  if (isTracked || line?.allocations.some((it) => it.lot !== null))
    return `${sku} is kept by lot. Use the fulfilment handler "${HANDLER}", and name what was picked.`;
  if (surplus > unsent)
    return `${sku} has just shipped in Stockhold. That fulfilment will appear in a moment.`;
  const missing = line ? line.shortfall + line.backordered : 0;
  return units > open - missing ? `Stockhold is missing ${missing} of ${sku} for this order.` : null;
}
