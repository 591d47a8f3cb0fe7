import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { prometheusContentType } from 'prom-client';
import { Route } from '../../platform/http/route.js';
import { BacklogMetrics } from './backlog.metrics.js';
import { ReplicationMetrics } from './replication.metrics.js';
import { TrafficMetrics } from './traffic.metrics.js';

@Controller('metrics')
export class MetricsController {
  constructor(
    private readonly traffic: TrafficMetrics,
    private readonly backlog: BacklogMetrics,
    private readonly replication: ReplicationMetrics,
  ) {}

  @Get()
  @Route({ id: 'getMetrics', summary: 'Metrics for Prometheus', scopes: ['read'], returns: 'text/plain' })
  async read(@Res({ passthrough: true }) reply: FastifyReply): Promise<string> {
    const parts = await Promise.all([this.backlog.read(), this.replication.read(), this.traffic.read()]);
    void reply.type(prometheusContentType);
    return parts.join('\n');
  }
}
