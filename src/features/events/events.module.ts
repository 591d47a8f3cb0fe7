import { Module } from '@nestjs/common';
import { EventsController } from './events.controller.js';
import { FeedService } from './feed.service.js';

const SERVICES = [FeedService];

@Module({ providers: SERVICES, exports: SERVICES })
export class EventsModule {}

@Module({ controllers: [EventsController] })
export class EventsRoutes {}
