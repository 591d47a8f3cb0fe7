import { Injectable } from '@nestjs/common';
import { Logger, StockLevel, StockLevelService } from '@vendure/core';
import { Any, IsNull, Not } from 'typeorm';
import { type Schemas, unwrap } from '../../../client/src/index.js';
import { Database, itemLinksOf } from '../database.js';
import { ItemLink, PRIORITY } from '../entities.js';
import { chunksOf } from '../lists.js';
import { openOrders } from '../orders/order-facts.js';
import { LOG, Problem, readLevels, Stockhold } from '../stockhold.js';
import { addTasks, type NewTask } from '../sync/outbox.js';
import { Locations } from './locations.js';
import { bySku, differs, isInUse, readWanted, skuProblem, type Wanted } from './wanted.js';

/** Calls that are in flight together, which Stockhold commits in few batches. */
export const AT_ONCE = 50;

/** Keeps an item in Stockhold for each variant whose inventory is tracked. */
@Injectable()
export class Variants {
  constructor(
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly locations: Locations,
    private readonly stockLevels: StockLevelService,
  ) {}

  /** Gives the errors by variant. */
  async sync(ids: string[]): Promise<Map<string, unknown>> {
    const db = this.database.manager;
    const errors = new Map<string, unknown>();
    const attempt = ({ variantId }: Wanted, work: Promise<void>) =>
      work.catch((error: unknown) => void errors.set(variantId, error));
    for (const link of await db.findBy(ItemLink, { renamingTo: Not(IsNull()) }))
      await this.settleRename(link);

    let links = await itemLinksOf(db, ids);
    const changed = (await readWanted(db, { ids })).filter((it) => differs(it, links.get(it.variantId)));
    const named = changed.filter((it) => isInUse(it) && links.get(it.variantId)?.sku !== it.sku);
    const namesakes = bySku(
      named.length > 0 ? await readWanted(db, { skus: named.map((it) => it.sku) }) : [],
    );
    for (const wanted of named) {
      const problem = skuProblem(wanted, namesakes.get(wanted.sku));
      if (problem) errors.set(wanted.variantId, new Problem(problem));
      else await attempt(wanted, this.takeSku(wanted, links.has(wanted.variantId)));
    }
    await this.open(changed.filter((it) => !links.get(it.variantId)?.tracked && !errors.has(it.variantId)));

    links = await itemLinksOf(db, ids);
    const linked = changed.filter((it) => links.get(it.variantId)?.tracked);
    // An item that passes from a deleted variant to a new one is to end up on sale.
    for (const some of [linked.filter((it) => it.deleted), linked.filter((it) => !it.deleted)])
      for (const chunk of chunksOf(some, AT_ONCE))
        await Promise.all(chunk.map((it) => attempt(it, this.tell(it, links.get(it.variantId)!))));
    return errors;
  }

  /** A variant that is giving up the SKU, as in a swap, steps aside first. */
  private async takeSku({ variantId, sku }: Wanted, isLinked: boolean): Promise<void> {
    const db = this.database.manager;
    const holder = (await db.findBy(ItemLink, { sku })).find((it) => it.variantId !== variantId);
    if (holder) {
      const [other] = await readWanted(db, { ids: [holder.variantId] });
      // A new variant inherits the item of one that is gone.
      const isHeir = !isLinked && (!other || !isInUse(other));
      if (!isHeir) await this.rename(holder, `${sku.slice(0, 80)}~${holder.variantId}`);
    }
    if (isLinked) await this.rename(await db.findOneByOrFail(ItemLink, { variantId }), sku);
  }

  private async rename({ variantId, sku }: ItemLink, to: string): Promise<void> {
    const db = this.database.manager;
    await db.update(ItemLink, { variantId }, { renamingTo: to });
    const result = await this.stockhold.api.renameItem(sku, { to });
    if (result.ok) await db.update(ItemLink, { sku }, { sku: to, renamingTo: null });
    else await db.update(ItemLink, { variantId }, { renamingTo: null });
    await unwrap(result);
  }

  /** The answer to a rename was lost. It happened if the old SKU has gone. */
  private async settleRename({ sku, renamingTo }: ItemLink): Promise<void> {
    const result = await this.stockhold.api.getItem(sku);
    const isGone = result.refusal?.code === 'not_found';
    if (!isGone) await unwrap(result);
    await this.database.manager.update(
      ItemLink,
      { sku },
      { sku: isGone ? renamingTo! : sku, renamingTo: null },
    );
  }

  /** Links the variants, and queues their stock and open orders. An item that is there already keeps its stock. */
  private async open(variants: Wanted[]): Promise<void> {
    if (variants.length === 0) return;
    const ids = variants.map((it) => it.variantId);
    const codes = (await this.locations.all()).map((it) => it.code);
    const known = await readLevels(
      this.stockhold.api,
      variants.map((it) => it.sku),
      codes,
    );
    const skus = new Map(variants.map((it) => [it.variantId, it.sku]));

    await this.database.transaction(async (ctx) => {
      const db = this.database.of(ctx);
      // So each edit or fulfilment is either in the figures read here, or sees the link and is queued.
      await this.stockLevels.lockStockLevelsForVariants(ctx, ids, { includeUntrackedVariants: true });
      const links = [...skus].map(([variantId, sku]) => ({ variantId, sku, tracked: true, levels: null }));
      await db.upsert(ItemLink, links, ['variantId']);

      const [priority, asOf] = [PRIORITY.opening, new Date().toISOString()];
      const tasks: NewTask[] = [];
      for (const level of await db.findBy(StockLevel, { productVariantId: Any(ids) })) {
        const { productVariantId: variantId, stockOnHand: setTo } = level;
        const [sku, at] = [skus.get(String(variantId))!, String(level.stockLocationId)];
        if (setTo <= 0) continue;
        if (known.has(sku)) {
          Logger.warn(
            `${sku} keeps its stock in Stockhold. Vendure had ${setTo} at stock location ${at}.`,
            LOG,
          );
          continue;
        }
        const data = { at, change: { setTo, asOf }, note: 'Brought over from Vendure.' };
        tasks.push({ kind: 'stock', subject: variantId, variantId, priority, data });
      }
      for (const { code, variantId } of await openOrders(db, ids))
        tasks.push({ kind: 'order', subject: code, variantId, priority });
      await addTasks(db, tasks);
    });
  }

  private async tell(wanted: Wanted, link: ItemLink): Promise<void> {
    const db = this.database.manager;
    const { variantId, name, threshold, deleted, tracked } = wanted;
    if (!tracked) {
      await db.update(ItemLink, { variantId }, { tracked });
      return;
    }
    const { told, sku } = link;
    const edit: Schemas['ItemEdit'] = {};
    if (name && name !== told?.name) edit.name = name;
    if (threshold !== (told?.threshold ?? 0)) {
      edit.safetyStock = Math.max(0, threshold);
      edit.backorderLimit = Math.max(0, -threshold);
    }
    const kin = deleted || !told ? await db.findBy(ItemLink, { sku, variantId: Not(variantId) }) : [];
    if (deleted && !told?.deleted && kin.every((it) => it.told?.deleted !== false)) edit.status = 'retired';
    if (!deleted && (told?.deleted || kin.some((it) => it.told?.deleted))) edit.status = 'active';
    if (!told || Object.keys(edit).length > 0) await unwrap(this.stockhold.api.putItem(sku, edit));
    await db.update(ItemLink, { variantId }, { told: { name, threshold, deleted } });
  }
}
