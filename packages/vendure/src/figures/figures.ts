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

/** With so many in the copy, a shopper's cart need not wait for Stockhold, which decides at payment anyway. */
const MORE_THAN_A_CART = 100;

function figuresAt({ available, backorderable, locations }: Levels, codes: string[], own = 0) {
  const here = locations.filter((it) => codes.includes(it.location));
  // Safety stock is kept once over all locations, so their figures can add up to more than there is.
  const free = Math.min(
    available,
    sum(here, (it) => it.available),
  );
  return { stockOnHand: sum(here, (it) => it.onHand), saleable: free + backorderable + own };
}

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
    const copied = figuresAt(link.levels, codes);
    const isPlenty = ctx.apiType === 'shop' && copied.saleable >= MORE_THAN_A_CART;
    const live =
      isInTransaction(db) && codes.length > 0 && !isPlenty
        ? await this.stockhold.promptly((api) => this.ask(api, db, ctx, link.sku, codes))
        : undefined;
    const { stockOnHand, saleable } = live?.levels ? figuresAt(live.levels, codes, live.own) : copied;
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
