import { Module } from '@nestjs/common';
import { EngineModule } from '../engine/engine.module.js';
import { AddressGuard, Resolver } from './address-guard.js';
import { Courier } from './courier.js';
import { DeliveriesController } from './deliveries.controller.js';
import { DeliveriesService } from './deliveries.service.js';
import { Dispatcher } from './dispatcher.js';
import { Transport } from './transport.js';
import { WebhooksController } from './webhooks.controller.js';
import { WebhooksService } from './webhooks.service.js';

@Module({
  imports: [EngineModule],
  controllers: [WebhooksController, DeliveriesController],
  providers: [WebhooksService, DeliveriesService, Resolver, AddressGuard, Transport, Courier, Dispatcher],
  exports: [Courier],
})
export class WebhooksModule {}
