import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import {
  EventBus,
  ProductVariant,
  ProductVariantEvent,
  type RequestContext,
  StockLevel,
} from '@vendure/core';
import { Any, type EntityManager, IsNull } from 'typeorm';
import { Locations } from '../catalogue/locations.js';
import { Database } from '../database.js';
import { ItemLink, type Levels, type LocationLink, PRIORITY, type Task } from '../entities.js';
import { readLevels, Stockhold } from '../stockhold.js';
import { addTasks, awaited, figuresTask, Outbox } from '../sync/outbox.js';

/** Changes when a search's "in stock" may, in any channel. */
const inStockAt = (levels: Levels | null): string | undefined =>
  levels
    ? [levels, ...levels.locations].map((it) => it.available > 0).join() + String(levels.backorderable > 0)
    : undefined;

/** Copies Stockhold's figures into Vendure, where the storefront, search and admin read them. */
@Injectable()
export class Mirror {
  constructor(
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly locations: Locations,
    private readonly outbox: Outbox,
    private readonly events: EventBus,
  ) {}

  /** The tasks that are `done` go in the same transaction, so a crash cannot leave their figures behind. */
  async refresh(which: { variantIds: string[] } | { skus: string[] }, done: Task[] = []): Promise<void> {
    const where = 'skus' in which ? { sku: Any(which.skus) } : { variantId: Any(which.variantIds) };
    const links = await this.database.manager.findBy(ItemLink, { ...where, tracked: true });
    if (links.length === 0) {
      if (done.length > 0) await this.outbox.remove(done);
      return;
    }
    const places = await this.locations.all();
    const found = await readLevels(
      this.stockhold.api,
      links.map((it) => it.sku),
      places.map((it) => it.code),
    );

    await this.database.transaction(async (ctx) => {
      const db = this.database.of(ctx);
      if (done.length > 0) await this.outbox.remove(done, db);
      const newcomers = links.filter((it) => !it.levels).map((it) => it.variantId);
      const opening = newcomers.length > 0 ? await awaited(db, newcomers, PRIORITY.opening) : new Set();
      const figures = new Map<string, Levels>();
      const crossed: string[] = [];
      for (const { variantId, sku, told, levels: before } of links) {
        const levels = found.get(sku);
        if (!levels || !told || opening.has(variantId)) continue;
        figures.set(variantId, levels);
        if (!isDeepStrictEqual(before, levels)) await db.update(ItemLink, { variantId }, { levels });
        if (inStockAt(before) !== inStockAt(levels)) crossed.push(variantId);
      }
      await this.writeStockLevels(db, figures, places);
      await this.reindex(ctx, crossed);
    });
  }

  private async writeStockLevels(db: EntityManager, figures: Map<string, Levels>, places: LocationLink[]) {
    const rows = await db.findBy(StockLevel, { productVariantId: Any([...figures.keys()]) });
    const stored = new Map(rows.map((row) => [`${row.productVariantId} ${row.stockLocationId}`, row]));
    const stale = [...figures].flatMap(([productVariantId, { locations }]) =>
      places.flatMap(({ stockLocationId }, at) => {
        const { onHand: stockOnHand, allocated: stockAllocated } = locations[at]!;
        const row = stored.get(`${productVariantId} ${stockLocationId}`);
        const isSame =
          (row?.stockOnHand ?? 0) === stockOnHand && (row?.stockAllocated ?? 0) === stockAllocated;
        return isSame
          ? []
          : [{ id: row?.id, productVariantId, stockLocationId, stockOnHand, stockAllocated }];
      }),
    );
    if (stale.length === 0) return;

    // Never waits for a checkout, and so cannot deadlock with one.
    const locked = await db.find(StockLevel, {
      where: { id: Any(stale.flatMap(({ id }) => id ?? [])) },
      lock: { mode: 'pessimistic_write', onLocked: 'skip_locked' },
    });
    const mine = new Set(locked.map((row) => row.id));
    const ahead = await awaited(db, [...figures.keys()], PRIORITY.movement);
    const later = new Set<string>();
    for (const { id, ...level } of stale) {
      if (ahead.has(level.productVariantId)) continue;
      if (id === undefined)
        await db.createQueryBuilder().insert().into(StockLevel).values(level).orIgnore().execute();
      else if (mine.has(id)) await db.update(StockLevel, id, level);
      else later.add(level.productVariantId);
    }
    await addTasks(
      db,
      [...later].map((id) => ({ ...figuresTask(id), delayed: true })),
    );
  }

  /** Every search plug-in listens for this event. */
  private async reindex(ctx: RequestContext, ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    const variants = await this.database.of(ctx).find(ProductVariant, {
      where: { id: Any(ids), deletedAt: IsNull() },
      relationLoadStrategy: 'query',
    });
    if (variants.length > 0) await this.events.publish(new ProductVariantEvent(ctx, variants, 'updated'));
  }
}
