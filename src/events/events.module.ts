import { Module } from '@nestjs/common';
import { OperationsModule } from '../operations/operations.module.js';
import { WebhooksModule } from '../webhooks/webhooks.module.js';
import { EventsController } from './events.controller.js';
import { FeedService } from './feed.service.js';

@Module({
  imports: [WebhooksModule, OperationsModule],
  controllers: [EventsController],
  providers: [FeedService],
})
export class EventsModule {}
