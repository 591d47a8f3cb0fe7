import { Injectable } from '@nestjs/common';
import {
  type AvailableStock,
  type ID,
  Order,
  type RequestContext,
  RequestContextCacheService,
} from '@vendure/core';
import DataLoader from 'dataloader';
import type { EntityManager } from 'typeorm';
import type { Client } from '../../../client/src/index.js';
import { Locations } from '../catalogue/locations.js';
import { findReservation, owedOf } from '../checkout/reservations.js';
import { Database, isInTransaction, itemLinksOf } from '../database.js';
import type { ItemLink, Levels, LocationLink } from '../entities.js';
import { sum } from '../lists.js';
import { readLevels, Stockhold } from '../stockhold.js';

const PLENTY: AvailableStock = { stockOnHand: 2 ** 30, stockAllocated: 0 };

/** Answers Vendure's questions about a variant's stock: a query's from the copy, and a mutation's from Stockhold. */
@Injectable()
export class Figures {
  private readonly waived = new WeakMap<RequestContext, ReadonlySet<string>>();

  constructor(
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly locations: Locations,
    private readonly cache: RequestContextCacheService,
  ) {}

  /** Lets Vendure's own check of these variants pass, since Stockhold decides. */
  waive(ctx: RequestContext, variantIds: Iterable<string>): void {
    this.waived.set(ctx, new Set(variantIds));
  }

  /** Null for a variant whose stock Vendure keeps. */
  async stockOf(ctx: RequestContext, variantId: ID): Promise<AvailableStock | null> {
    if (this.waived.get(ctx)?.has(String(variantId))) return PLENTY;
    const link = await this.linkOf(ctx, variantId);
    if (!link?.levels) return null;
    const codes = (await this.placesOf(ctx)).map((it) => it.code);
    const db = this.database.of(ctx);
    const live =
      isInTransaction(db) && codes.length > 0
        ? await this.stockhold.promptly((api) => this.ask(api, db, ctx, link.sku, codes))
        : undefined;
    const { available, backorderable, locations } = live?.levels ?? link.levels;
    const here = locations.filter((it) => codes.includes(it.location));
    const stockOnHand = sum(here, (it) => it.onHand);
    // Safety stock is kept once over all locations, so their figures can add up to more than there is.
    const saleable =
      Math.min(
        available,
        sum(here, (it) => it.available),
      ) +
      backorderable +
      (live?.own ?? 0);
    // Vendure takes the threshold off again, and Stockhold has allowed for it already.
    return { stockOnHand, stockAllocated: stockOnHand - saleable - (link.told?.threshold ?? 0) };
  }

  /** Where Vendure books an allocation until the figures are next copied. Null if Vendure keeps the stock. */
  async placeOf(ctx: RequestContext, variantId: ID): Promise<LocationLink | null> {
    const link = await this.linkOf(ctx, variantId);
    if (!link) return null;
    const places = await this.placesOf(ctx);
    const stocked = new Set(link.levels?.locations.filter((it) => it.onHand > 0).map((it) => it.location));
    return places.find((it) => stocked.has(it.code)) ?? places[0] ?? null;
  }

  /** A shopper who is back at the cart may have a hold that has yet to be released. Those units are theirs. */
  private async ask(api: Client, db: EntityManager, ctx: RequestContext, sku: string, codes: string[]) {
    const levels: Levels | undefined = (await readLevels(api, [sku], codes)).get(sku);
    const id = ctx.apiType === 'shop' ? ctx.session?.activeOrderId : undefined;
    if (!id || !levels?.locations.some((it) => it.allocated > 0)) return { levels, own: 0 };
    const order = await db.findOne(Order, { select: { id: true, code: true }, where: { id, active: true } });
    const line = order && (await findReservation(api, order.code))?.lines.find((it) => it.sku === sku);
    return { levels, own: line ? owedOf(line) - line.shortfall : 0 };
  }

  private async linkOf(ctx: RequestContext, variantId: ID): Promise<ItemLink | undefined> {
    const load = async (ids: readonly string[]) => {
      const links = await itemLinksOf(this.database.of(ctx), ids);
      return ids.map((id) => links.get(id));
    };
    const loader = this.cache.get(ctx, 'stockhold.links', () => new DataLoader(load, { cache: false }));
    const link = await loader.load(String(variantId));
    return link?.tracked ? link : undefined;
  }

  private placesOf(ctx: RequestContext): Promise<LocationLink[]> {
    const { channelId } = ctx;
    return this.cache.get(ctx, `stockhold.locations.${channelId}`, () =>
      this.locations.ofChannel(this.database.of(ctx), channelId),
    );
  }
}
