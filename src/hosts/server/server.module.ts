import { type DynamicModule, Module } from '@nestjs/common';
import { AuthRoutes } from '../../features/auth/auth.module.js';
import { CatalogueRoutes } from '../../features/catalogue/catalogue.module.js';
import { ChangesRoutes } from '../../features/changes/changes.module.js';
import { ConsoleRoutes } from '../../features/console/console.module.js';
import { CoreModule } from '../../features/core.module.js';
import { EventsRoutes } from '../../features/events/events.module.js';
import { ExportsRoutes } from '../../features/exports/exports.module.js';
import { ImportsRoutes } from '../../features/imports/imports.module.js';
import { OperationsRoutes } from '../../features/operations/operations.module.js';
import { ReservationsRoutes } from '../../features/reservations/reservations.module.js';
import { IncomingRoutes } from '../../features/incoming/incoming.module.js';
import { SalesRoutes } from '../../features/sales/sales.module.js';
import { StockRoutes } from '../../features/stock/stock.module.js';
import { WebhooksRoutes } from '../../features/webhooks/webhooks.module.js';
import { Config } from '../../platform/config.js';
import { PlatformModule } from '../../platform/platform.module.js';
import { ENTITIES } from '../../store/entities.js';

@Module({
  imports: [
    CoreModule,
    ReservationsRoutes,
    SalesRoutes,
    StockRoutes,
    IncomingRoutes,
    CatalogueRoutes,
    ExportsRoutes,
    ImportsRoutes,
    WebhooksRoutes,
    EventsRoutes,
    ChangesRoutes,
    AuthRoutes,
    ConsoleRoutes,
    OperationsRoutes,
  ],
})
export class ServerModule {
  static with(config: Config): DynamicModule {
    return {
      module: ServerModule,
      imports: [PlatformModule.with({ provide: Config, useValue: config }, ENTITIES)],
    };
  }
}
