import { Global, Module } from '@nestjs/common';
import { EngineModule } from '../engine/engine.module.js';
import { AuthModule } from './auth/auth.module.js';
import { CatalogueModule } from './catalogue/catalogue.module.js';
import { ChangesModule } from './changes/changes.module.js';
import { ConsoleModule } from './console/console.module.js';
import { EventsModule } from './events/events.module.js';
import { ExpiryModule } from './expiry/expiry.module.js';
import { ExportsModule } from './exports/exports.module.js';
import { ImportsModule } from './imports/imports.module.js';
import { IncomingModule } from './incoming/incoming.module.js';
import { ReservationsModule } from './reservations/reservations.module.js';
import { SalesModule } from './sales/sales.module.js';
import { RetentionModule } from './retention/retention.module.js';
import { StockModule } from './stock/stock.module.js';
import { WebhooksModule } from './webhooks/webhooks.module.js';

const PARTS = [
  EngineModule,
  ReservationsModule,
  SalesModule,
  StockModule,
  IncomingModule,
  CatalogueModule,
  ExpiryModule,
  RetentionModule,
  ExportsModule,
  ImportsModule,
  WebhooksModule,
  EventsModule,
  ChangesModule,
  AuthModule,
  ConsoleModule,
];

/** Every service and job, and no route. The server and the embedded module are both built on it. */
@Global()
@Module({ imports: PARTS, exports: PARTS })
export class CoreModule {}
