import { Module } from '@nestjs/common';
import { WebhooksModule } from '../webhooks/webhooks.module.js';
import { EventsController } from './events.controller.js';
import { FeedService } from './feed.service.js';

@Module({ imports: [WebhooksModule], controllers: [EventsController], providers: [FeedService] })
export class EventsModule {}
