import { Module } from '@nestjs/common';
import { AuthRoutes } from '../auth/auth.module.js';
import { BacklogMetrics } from './backlog.metrics.js';
import { HealthController } from './health.controller.js';
import { MetricsController } from './metrics.controller.js';
import { QueueBoard } from './queue-board.js';
import { ReplicationMetrics } from './replication.metrics.js';
import { TrafficMetrics } from './traffic.metrics.js';

@Module({
  imports: [AuthRoutes],
  controllers: [MetricsController, HealthController],
  providers: [TrafficMetrics, BacklogMetrics, ReplicationMetrics, QueueBoard],
})
export class OperationsRoutes {}
