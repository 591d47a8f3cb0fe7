import type { OnApplicationBootstrap, OnModuleDestroy, OnModuleInit, Type } from '@nestjs/common';
import { Inject, Injectable } from '@nestjs/common';
import { PluginCommonModule, VendurePlugin } from '@vendure/core';
import { AdminResolver, schema } from './admin-api.js';
import { Locations } from './catalogue/locations.js';
import { StockEdits } from './catalogue/stock-edits.js';
import { Variants } from './catalogue/variants.js';
import { Checkout } from './checkout/checkout.js';
import { Refunds } from './checkout/refunds.js';
import { configure } from './configuration.js';
import { Database } from './database.js';
import { ENTITIES } from './entities.js';
import { Figures } from './figures/figures.js';
import { Mirror } from './figures/mirror.js';
import { Listeners } from './listeners.js';
import { checkOptions, OPTIONS, type StockholdOptions } from './options.js';
import { EarlierShipments } from './orders/earlier-shipments.js';
import { Fulfillments } from './orders/fulfillments.js';
import { Notes } from './orders/notes.js';
import { OrderSync } from './orders/order-sync.js';
import { Picks } from './orders/picks.js';
import { Stockhold } from './stockhold.js';
import { Delivery } from './sync/delivery.js';
import { DryRun } from './sync/dry-run.js';
import { Feeds } from './sync/feeds.js';
import { Outbox } from './sync/outbox.js';
import { Reconciler } from './sync/reconciler.js';
import { Worker } from './sync/worker.js';
import { Wrappers } from './wrappers.js';

let options: Partial<StockholdOptions> = {};

@Injectable()
class Lifecycle implements OnModuleInit, OnApplicationBootstrap, OnModuleDestroy {
  constructor(
    @Inject(OPTIONS) private readonly options: StockholdOptions,
    private readonly listeners: Listeners,
    private readonly wrappers: Wrappers,
    private readonly worker: Worker,
    private readonly dryRun: DryRun,
  ) {}

  onModuleInit(): void {
    if (this.options.dryRun) return;
    this.listeners.start();
    this.wrappers.start();
  }

  async onApplicationBootstrap(): Promise<void> {
    if (this.options.dryRun) await this.dryRun.report();
    else this.worker.start();
  }

  async onModuleDestroy(): Promise<void> {
    await this.worker.stop();
    this.wrappers.stop();
  }
}

/** Keeps a Vendure shop's stock in Stockhold. */
@VendurePlugin({
  compatibility: '^3.8.2',
  imports: [PluginCommonModule],
  entities: ENTITIES,
  adminApiExtensions: { schema, resolvers: [AdminResolver] },
  configuration(config) {
    checkOptions(options);
    return options.dryRun ? config : configure(config);
  },
  providers: [
    { provide: OPTIONS, useFactory: () => options },
    ...[Lifecycle, Database, Stockhold, Listeners, Wrappers],
    ...[Checkout, Refunds, Figures, Mirror, Locations, Variants, StockEdits],
    ...[OrderSync, Fulfillments, Picks, EarlierShipments, Notes],
    ...[Outbox, Delivery, Feeds, Reconciler, Worker, DryRun],
  ],
})
export class StockholdPlugin {
  static init(given: StockholdOptions): Type<StockholdPlugin> {
    options = given;
    return StockholdPlugin;
  }
}
