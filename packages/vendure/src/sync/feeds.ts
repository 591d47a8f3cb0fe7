import { Injectable } from '@nestjs/common';
import { Order, ProductVariant } from '@vendure/core';
import { Any, type EntityManager } from 'typeorm';
import { type Result, type Schemas, unwrap } from '../../../client/src/index.js';
import { Database } from '../database.js';
import { Cursor, ItemLink, PRIORITY, type TaskData } from '../entities.js';
import { Mirror } from '../figures/mirror.js';
import { NOT_PAYING } from '../orders/order-sync.js';
import { Stockhold } from '../stockhold.js';
import { addTasks, figuresTask, type NewTask } from './outbox.js';

type Event = Schemas['Event'];

const PAGE = 200;
const TYPES = ['reservation.*', 'item.changed', 'location.changed'] as const;
/** These change nothing that Vendure keeps of an order. */
const IDLE = /\.(changed|extended|expired|reallocated)$/;

export const saveCursor = (db: EntityManager, name: Cursor['name'], value: string) =>
  db.upsert(Cursor, { name, value }, ['name']);

/** Follows what happens in Stockhold. Each method reads one page, and gives whether there are more. */
@Injectable()
export class Feeds {
  constructor(
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly mirror: Mirror,
  ) {}

  async followChanges(cursor: string | undefined): Promise<boolean> {
    const page = await this.pageOf(
      'changes',
      this.stockhold.api.listAvailabilityChanges({ cursor, limit: PAGE }),
    );
    if (!page) return true;
    if (page.data.length > 0) await this.mirror.refresh({ skus: page.data.map((it) => it.sku) });
    await saveCursor(this.database.manager, 'changes', page.nextCursor);
    return page.hasMore;
  }

  async followEvents(cursor = 'now'): Promise<boolean> {
    const page = await this.pageOf(
      'events',
      this.stockhold.api.listEvents({ cursor, types: [...TYPES], limit: PAGE }),
    );
    if (!page) return true;
    if (page.nextCursor === cursor) return false;
    await this.database.manager.transaction(async (db) => {
      const tasks = await orderTasks(db, page.data);
      for (const event of page.data) {
        if (event.type === 'item.changed') tasks.push(...(await this.itemChanged(db, event)));
        if (event.type === 'location.changed') tasks.push({ kind: 'locations', subject: '' });
      }
      // Whatever happened before this cursor is found by comparing.
      if (cursor === 'now') tasks.push({ kind: 'reconcile', subject: '', priority: PRIORITY.opening });
      await addTasks(db, tasks);
      await saveCursor(db, 'events', page.nextCursor);
    });
    return page.hasMore;
  }

  private async pageOf<Page>(name: Cursor['name'], call: Promise<Result<Page>>): Promise<Page | null> {
    const result = await call;
    if (result.refusal?.code !== 'cursor_expired') return unwrap(result);
    await this.database.manager.delete(Cursor, { name });
    return null;
  }

  /** An item that was renamed in Stockhold gives its variant the new SKU. */
  private async itemChanged(db: EntityManager, { data }: Event): Promise<NewTask[]> {
    const { client, before, after } = data as { client: string } & Record<
      'before' | 'after',
      Schemas['Item']
    >;
    if (client === this.stockhold.client) return [];
    const ids = (await db.findBy(ItemLink, { sku: before.sku })).map((link) => link.variantId);
    if (ids.length > 0 && before.sku !== after.sku) {
      await db.update(ItemLink, { sku: before.sku }, { sku: after.sku });
      await db.update(ProductVariant, { id: Any(ids) }, { sku: after.sku });
    }
    return ids.map(figuresTask);
  }
}

/** A hold or a confirm that its order does not bear out is what a crash or a rollback in Vendure has left. */
async function orderTasks(db: EntityManager, events: Event[]): Promise<NewTask[]> {
  const news = events
    .filter(({ type }) => type.startsWith('reservation.') && !IDLE.test(type))
    .map(({ type, data }) => ({
      type,
      ...(data as { reference: string | null; shipmentReference?: string | null }),
    }));
  if (news.length === 0) return [];
  const found = await db.find(Order, {
    select: { id: true, code: true, state: true, orderPlacedAt: true },
    where: { code: Any(news.flatMap((it) => it.reference ?? [])) },
  });
  const orders = new Map<string | null, Order>(found.map((order) => [order.code, order]));
  return news.flatMap(({ type, reference, shipmentReference }) => {
    const order = orders.get(reference);
    if (!order) return [];
    const isPaying = !NOT_PAYING.includes(order.state);
    if (
      isPaying &&
      (type === 'reservation.held' || (type === 'reservation.confirmed' && order.orderPlacedAt))
    )
      return [];
    const data: TaskData = {};
    if (type === 'reservation.unfulfilled') data.unfulfilled = true;
    if (shipmentReference && !shipmentReference.startsWith('Vendure '))
      data.shipmentReference = shipmentReference;
    return [{ kind: 'order', subject: order.code, data }];
  });
}
