import { type DynamicModule, Module } from '@nestjs/common';
import { ItemsService } from '../catalogue/items.service.js';
import { LocationsService } from '../catalogue/locations.service.js';
import { EngineModule } from '../engine/engine.module.js';
import { FeedService } from '../events/feed.service.js';
import { ExpiryModule } from '../expiry/expiry.module.js';
import { Config } from '../platform/config.js';
import { PlatformModule } from '../platform/platform.module.js';
import { ReservationsService } from '../reservations/reservations.service.js';
import { LotsService } from '../stock/lots.service.js';
import { StockService } from '../stock/stock.service.js';
import { configFromOptions, OPTIONS, type StockholdAsyncOptions, type StockholdOptions } from './options.js';
import { StockholdService } from './stockhold.service.js';

/** Import it once, in the root module; `StockholdService` can then be injected anywhere. */
@Module({
  imports: [EngineModule, ExpiryModule],
  // The services without their modules, whose controllers would become routes of the host.
  providers: [
    StockholdService,
    ReservationsService,
    StockService,
    LotsService,
    ItemsService,
    LocationsService,
    FeedService,
  ],
  exports: [StockholdService],
})
export class StockholdModule {
  static forRoot(options: StockholdOptions): DynamicModule {
    return StockholdModule.forRootAsync({ useFactory: () => options });
  }

  static forRootAsync({ imports = [], inject, useFactory }: StockholdAsyncOptions): DynamicModule {
    const config = { provide: Config, inject: [OPTIONS], useFactory: configFromOptions };
    return {
      module: StockholdModule,
      global: true,
      imports: [...imports, PlatformModule.with(config)],
      providers: [{ provide: OPTIONS, inject, useFactory }],
      exports: [OPTIONS],
    };
  }
}
