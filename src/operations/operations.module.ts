import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { EngineModule } from '../engine/engine.module.js';
import { WebhooksModule } from '../webhooks/webhooks.module.js';
import { BacklogMetrics } from './backlog.metrics.js';
import { MetricsController } from './metrics.controller.js';
import { QueueBoard } from './queue-board.js';
import { Retention } from './retention.js';
import { TrafficMetrics } from './traffic.metrics.js';

@Module({
  imports: [AuthModule, EngineModule, WebhooksModule],
  controllers: [MetricsController],
  providers: [TrafficMetrics, BacklogMetrics, QueueBoard, Retention],
})
export class OperationsModule {}
