import { Injectable } from '@nestjs/common';
import { DefaultStockLocationStrategy, type ID, StockLocation, ConfigService } from '@vendure/core';
import { type EntityManager, IsNull, Not } from 'typeorm';
import { type Schemas, unwrap } from '../../../client/src/index.js';
import { Database } from '../database.js';
import { ItemLink, LocationLink, type Task } from '../entities.js';
import type { StockholdStrategy } from '../figures/strategy.js';
import { chunksOf } from '../lists.js';
import { Problem, readLevels, Stockhold } from '../stockhold.js';
import { addTasks, figuresTask } from '../sync/outbox.js';

const MAIN = 'main';

const slugOf = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 24)
    .replace(/^-|-$/g, '') || 'location';

export interface Match {
  place: StockLocation;
  code: string;
  /** Absent if it has to be made. */
  location?: Schemas['Location'];
}

/** Keeps a location in Stockhold for each of Vendure's stock locations. */
@Injectable()
export class Locations {
  constructor(
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly config: ConfigService,
  ) {}

  all(db = this.database.manager): Promise<LocationLink[]> {
    return db.find(LocationLink, { where: { name: Not(IsNull()) }, order: { priority: 'ASC', code: 'ASC' } });
  }

  /** Those that a channel sells from, in Stockhold's order of priority. */
  ofChannel(db: EntityManager, channelId: ID): Promise<LocationLink[]> {
    const { shops } = this.config.catalogOptions.stockLocationStrategy as StockholdStrategy;
    if (shops instanceof DefaultStockLocationStrategy) return this.all(db);
    return db
      .createQueryBuilder(LocationLink, 'link')
      .innerJoin(StockLocation, 'place', 'CAST(place.id AS text) = link.stockLocationId')
      .innerJoin('place.channels', 'channel', 'channel.id = :channelId', { channelId })
      .orderBy({ 'link.priority': 'ASC', 'link.code': 'ASC' })
      .getMany();
  }

  /** A stock location takes the location that has its name, as code or name. Failing that, the first takes `main`. */
  async match(links: LocationLink[]): Promise<Match[]> {
    const places = await this.database.manager.find(StockLocation, {
      order: { createdAt: 'ASC', id: 'ASC' },
    });
    const locations = await Array.fromAsync(this.stockhold.api.listLocations());
    const byCode = new Map(locations.map((it) => [it.code, it]));
    const codes = new Map(links.map((link) => [link.stockLocationId, link.code]));
    const taken = new Set(places.flatMap(({ id }) => codes.get(String(id)) ?? []));
    const choose = (pick: (place: StockLocation) => string | undefined) => {
      for (const place of places) {
        const code = codes.has(String(place.id)) ? undefined : pick(place);
        if (code === undefined) continue;
        codes.set(String(place.id), code);
        taken.add(code);
      }
    };
    choose(({ name }) => {
      const isNamed = (text: string | null) => text?.toLowerCase() === name.trim().toLowerCase();
      return locations.find((it) => !taken.has(it.code) && (isNamed(it.code) || isNamed(it.name)))?.code;
    });
    choose(({ id, name }) => {
      if (links.length === 0 && !taken.has(MAIN)) return MAIN;
      const slug = slugOf(name);
      return byCode.has(slug) || taken.has(slug) ? `${slug}-${id}` : slug;
    });
    return places.map((place) => {
      const code = codes.get(String(place.id))!;
      return { place, code, location: byCode.get(code) };
    });
  }

  async sync(): Promise<void> {
    const db = this.database.manager;
    const links = await db.find(LocationLink);
    const fresh: LocationLink[] = [];
    for (const { place, code, location } of await this.match(links)) {
      const [stockLocationId, { name }] = [String(place.id), place];
      const before = links.find((link) => link.stockLocationId === stockLocationId);
      const { priority } =
        location && (before?.name ?? name) === name
          ? location
          : await unwrap(this.stockhold.api.putLocation(code, { name: name.trim().slice(0, 500) || null }));
      fresh.push({ stockLocationId, code, name, priority });
    }
    const isGone = (link: LocationLink) => !fresh.some((it) => it.stockLocationId === link.stockLocationId);
    const gone = links.filter((link) => link.name !== null && isGone(link));
    await db.transaction(async (tx) => {
      await tx.upsert(
        LocationLink,
        [...fresh, ...gone.map((link) => ({ ...link, name: null }))],
        ['stockLocationId'],
      );
      if (gone.length === 0 && links.length >= fresh.length + links.filter(isGone).length) return;
      const items = await tx.find(ItemLink, { select: { variantId: true } });
      await addTasks(
        tx,
        items.map(({ variantId }) => figuresTask(variantId)),
      );
    });
  }

  async codeOf(stockLocationId: string): Promise<string> {
    const link = await this.database.manager.findOneBy(LocationLink, { stockLocationId });
    if (!link) throw new Problem(`Stock location ${stockLocationId} has no location in Stockhold.`);
    return link.code;
  }

  /** Moves whatever of the shop's goods is still at a deleted stock location, so a repeat does no harm. */
  async move({ data }: Task): Promise<void> {
    const { api } = this.stockhold;
    const [from, to] = [await this.codeOf(data.at!), await this.codeOf(data.to!)];
    const items = await this.database.manager.find(ItemLink, { select: { sku: true } });
    for (const chunk of chunksOf(items, 200)) {
      const lines: Schemas['LotLine'][] = [];
      const found = await readLevels(
        api,
        chunk.map(({ sku }) => sku),
        [from],
      );
      for (const { sku, kit, tracking, locations } of found.values()) {
        const quantity = kit ? 0 : locations[0]!.onHand;
        if (quantity > 0)
          lines.push(...(tracking === 'none' ? [{ sku, quantity }] : await this.lotsAt(from, sku)));
      }
      for (const some of chunksOf(lines, 1_000)) {
        const note = 'The stock location was deleted in Vendure.';
        await unwrap(api.transferStock({ from, to, lines: some, moveOrders: true, note }));
      }
    }
  }

  private async lotsAt(location: string, sku: string): Promise<Schemas['LotLine'][]> {
    const lines: Schemas['LotLine'][] = [];
    let cursor: string | undefined;
    do {
      const page = await unwrap(this.stockhold.api.getStock(sku, { cursor }));
      for (const { lot, onHand, ...balance } of page.lots)
        if (balance.location === location) lines.push({ sku, lot, quantity: onHand });
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
    return lines;
  }
}
