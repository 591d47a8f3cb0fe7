import type {
  ID,
  Injector,
  OrderLine,
  RequestContext,
  StockLevel,
  StockLocation,
  StockLocationStrategy,
} from '@vendure/core';
import { Figures } from './figures.js';

type Movement = [ctx: RequestContext, locations: StockLocation[], line: OrderLine, quantity: number];

/** Stands before the shop's own strategy, which still serves the variants that are not in Stockhold. */
export class StockholdStrategy implements StockLocationStrategy {
  private figures!: Figures;

  constructor(readonly shops: StockLocationStrategy) {}

  async init(injector: Injector): Promise<void> {
    this.figures = injector.get(Figures);
    await this.shops.init?.(injector);
  }

  async destroy(): Promise<void> {
    await this.shops.destroy?.();
  }

  async getAvailableStock(ctx: RequestContext, variantId: ID, levels: StockLevel[]) {
    return (
      (await this.figures.stockOf(ctx, variantId)) ?? this.shops.getAvailableStock(ctx, variantId, levels)
    );
  }

  async forAllocation(...[ctx, locations, line, quantity]: Movement) {
    const place = await this.figures.placeOf(ctx, line.productVariantId);
    const location = locations.find(({ id }) => String(id) === place?.stockLocationId);
    return location ? [{ location, quantity }] : this.shops.forAllocation(ctx, locations, line, quantity);
  }

  forRelease(...movement: Movement) {
    return this.shops.forRelease(...movement);
  }

  forSale(...movement: Movement) {
    return this.shops.forSale(...movement);
  }

  forCancellation(...movement: Movement) {
    return this.shops.forCancellation(...movement);
  }
}
