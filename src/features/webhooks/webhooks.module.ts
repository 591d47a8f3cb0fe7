import { Module } from '@nestjs/common';
import { AddressGuard, Resolver } from './address-guard.js';
import { DeliveryWorker } from './delivery-worker.js';
import { DeliveriesController } from './deliveries.controller.js';
import { DeliveriesService } from './deliveries.service.js';
import { Dispatcher } from './dispatcher.js';
import { Transport } from './transport.js';
import { WebhooksController } from './webhooks.controller.js';
import { WebhooksService } from './webhooks.service.js';

const SERVICES = [WebhooksService, DeliveriesService, DeliveryWorker];

@Module({ providers: [...SERVICES, Resolver, AddressGuard, Transport, Dispatcher], exports: SERVICES })
export class WebhooksModule {}

@Module({ controllers: [WebhooksController, DeliveriesController] })
export class WebhooksRoutes {}
