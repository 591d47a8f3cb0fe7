import { Injectable, type Type } from '@nestjs/common';
import {
  ChangeChannelEvent,
  EventBus,
  FulfillmentEvent,
  GlobalSettingsEvent,
  OrderEvent,
  OrderLineEvent,
  ProductVariantEvent,
  type RequestContext,
  type Cancellation,
  StockLocation,
  StockLocationEvent,
  StockMovementEvent,
  type VendureEvent,
} from '@vendure/core';
import type { EntityManager } from 'typeorm';
import { StockEdits } from './catalogue/stock-edits.js';
import { differs, isInUse, readWanted } from './catalogue/wanted.js';
import { Database, itemLinksOf } from './database.js';
import { PRIORITY } from './entities.js';
import { EarlierShipments } from './orders/earlier-shipments.js';
import { Fulfillments, HANDLER } from './orders/fulfillments.js';
import { awaited, Outbox, variantTask } from './sync/outbox.js';

/** Turns Vendure's events into tasks. The handlers block, so a task commits or rolls back with its cause. */
@Injectable()
export class Listeners {
  /** By transaction and order line, the quantity before a cancellation. Its own event has only the one after. */
  private readonly quantities = new WeakMap<EntityManager, Map<string, number>>();

  constructor(
    private readonly events: EventBus,
    private readonly database: Database,
    private readonly outbox: Outbox,
    private readonly stockEdits: StockEdits,
    private readonly fulfillments: Fulfillments,
    private readonly earlier: EarlierShipments,
  ) {}

  start(): void {
    this.on(ProductVariantEvent, (event) => this.variantsChanged(event));
    this.on(StockMovementEvent, (event) => this.stockMoved(event));
    this.on(OrderLineEvent, (event) => this.lineChanged(event));
    this.on(OrderEvent, async ({ ctx, entity, type }) => {
      if (type === 'deleted') await this.outbox.add(ctx, [{ kind: 'order', subject: entity.code }]);
    });
    this.on(FulfillmentEvent, async ({ ctx, input }) => {
      if (input && input.handler.code !== HANDLER)
        await this.fulfillments.check(ctx, input.orders, input.lines);
    });
    this.on(StockLocationEvent, async ({ ctx, entity, type }) => {
      await this.outbox.add(ctx, [{ kind: 'locations', subject: entity.id, priority: PRIORITY.opening }]);
      if (type === 'deleted') await this.reconcile(ctx);
    });
    this.on(ChangeChannelEvent, async ({ ctx, entityType }) => {
      if (entityType === StockLocation) await this.reconcile(ctx);
    });
    this.on(GlobalSettingsEvent, ({ ctx }) => this.reconcile(ctx));
  }

  private on<Event extends VendureEvent>(event: Type<Event>, handler: (event: Event) => Promise<void>): void {
    this.events.registerBlockingEventHandler({ event, handler, id: 'stockhold' });
  }

  /** For a change that may touch any variant or open order. */
  private async reconcile(ctx: RequestContext): Promise<void> {
    await this.outbox.add(ctx, [{ kind: 'reconcile', subject: '' }]);
  }

  private async variantsChanged({ ctx, entity: variants }: ProductVariantEvent): Promise<void> {
    const db = this.database.of(ctx);
    const ids = variants.map((variant) => variant.id);
    const links = await itemLinksOf(db, ids);
    // A link that the worker is about to write may be from before this edit, so a variant with a task gets another.
    const queued = await awaited(db, ids, PRIORITY.background);
    const tasks = (await readWanted(db, { ids })).flatMap((wanted) => {
      const link = links.get(wanted.variantId);
      const isNew = !link?.tracked && isInUse(wanted);
      const needsLook = differs(wanted, link) || queued.has(wanted.variantId);
      return needsLook ? [variantTask(wanted.variantId, isNew ? PRIORITY.opening : PRIORITY.usual)] : [];
    });
    await this.outbox.add(ctx, tasks);
  }

  private async stockMoved({ ctx, stockMovements }: StockMovementEvent): Promise<void> {
    for (const movement of stockMovements) {
      const type: string = movement.type;
      if (type === 'ADJUSTMENT') await this.stockEdits.record(ctx, movement);
      if (type !== 'CANCELLATION') continue;
      const { id, quantity } = (movement as Cancellation).orderLine;
      this.quantities.getOrInsert(this.database.of(ctx), new Map()).set(String(id), quantity);
    }
  }

  private async lineChanged({ ctx, order, orderLine, type }: OrderLineEvent): Promise<void> {
    if (!order.orderPlacedAt || type === 'created') return;
    const [id, quantities] = [String(orderLine.id), this.quantities.get(this.database.of(ctx))];
    const before = quantities?.get(id);
    quantities?.delete(id);
    const priority = before === undefined ? PRIORITY.usual : PRIORITY.movement;
    await this.outbox.add(ctx, [
      { kind: 'order', subject: order.code, variantId: orderLine.productVariantId, priority },
    ]);
    if (before !== undefined) await this.earlier.lineCancelled(ctx, order.code, id, before);
  }
}
