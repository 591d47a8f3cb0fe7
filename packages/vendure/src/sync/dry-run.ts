import { Injectable } from '@nestjs/common';
import { Logger, StockLevel } from '@vendure/core';
import { Locations } from '../catalogue/locations.js';
import { bySku, isInUse, readWanted, skuProblem } from '../catalogue/wanted.js';
import { Database } from '../database.js';
import { chunksOf, distinct, sum } from '../lists.js';
import { openOrders } from '../orders/order-facts.js';
import { LOG, readLevels, Stockhold } from '../stockhold.js';

/** Logs what the first sync would do. It needs none of the plug-in's tables. */
@Injectable()
export class DryRun {
  constructor(
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly locations: Locations,
  ) {}

  async report(): Promise<void> {
    if (!(await this.stockhold.probe())) return;
    const db = this.database.manager;
    const matches = await this.locations.match([]);
    const lines = matches.map(
      ({ place, code, location }) =>
        `Stock location "${place.name}" becomes ${location ? '' : 'the new location '}"${code}".`,
    );
    const variants = (await readWanted(db)).filter(isInUse);
    const namesakes = bySku(variants);
    const levels = Map.groupBy(await db.find(StockLevel), (it) => String(it.productVariantId));
    const codes = matches.filter((it) => it.location).map((it) => it.code);
    const brought = new Set<string>();
    let units = 0;
    for (const chunk of chunksOf(variants, 1_000)) {
      const skus = chunk.filter((it) => !skuProblem(it)).map((it) => it.sku);
      const known = await readLevels(this.stockhold.api, skus, codes);
      for (const variant of chunk) {
        const { variantId, sku, name } = variant;
        const problem = skuProblem(variant, namesakes.get(sku));
        const here = sum(levels.get(variantId) ?? [], (it) => Math.max(0, it.stockOnHand));
        const there = known.has(sku) ? sum(known.get(sku)!.locations, (it) => it.onHand) : null;
        if (problem) lines.push(`Variant ${variantId} (${name}) stays with Vendure. ${problem}`);
        else if (there === null) units += here;
        else if (there !== here)
          lines.push(`${sku} keeps its ${there} in Stockhold, where Vendure has ${here}.`);
        if (!problem) brought.add(variantId);
      }
    }
    const open = (await openOrders(db)).filter((it) => brought.has(String(it.variantId)));
    const orders = distinct(open.map((it) => it.code)).length;
    lines.push(`To bring over: variants ${brought.size}, units ${units}, open orders ${orders}.`);
    Logger.warn(['Dry run. Nothing is changed, and Vendure keeps the stock.', ...lines].join('\n  '), LOG);
  }
}
