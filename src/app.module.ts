import { type DynamicModule, Module } from '@nestjs/common';
import { AuthModule } from './auth/auth.module.js';
import { CatalogueModule } from './catalogue/catalogue.module.js';
import { ConsoleModule } from './console/console.module.js';
import { EventsModule } from './events/events.module.js';
import { ExpiryModule } from './expiry/expiry.module.js';
import { ImportsModule } from './imports/imports.module.js';
import { Config } from './platform/config.js';
import { HealthController } from './platform/health/health.controller.js';
import { PlatformModule } from './platform/platform.module.js';
import { ReservationsModule } from './reservations/reservations.module.js';
import { StockModule } from './stock/stock.module.js';

@Module({
  imports: [
    ReservationsModule,
    StockModule,
    CatalogueModule,
    ExpiryModule,
    ImportsModule,
    EventsModule,
    AuthModule,
    ConsoleModule,
  ],
  controllers: [HealthController],
})
export class AppModule {
  static with(config: Config): DynamicModule {
    return { module: AppModule, imports: [PlatformModule.with({ provide: Config, useValue: config })] };
  }
}
