import { Controller, Get, Param, Post, Query } from '@nestjs/common';
import { IdParams } from '../../platform/http/page.js';
import { type Caller, Route, CurrentCaller } from '../../platform/http/route.js';
import { DeliveriesService } from './deliveries.service.js';
import { DeliveriesQuery, DeliveryCountDto, DeliveryDto, DeliveryParams } from './webhooks.dto.js';

@Controller('v1')
export class DeliveriesController {
  constructor(private readonly deliveries: DeliveriesService) {}

  @Get('webhooks/:id/deliveries')
  @Route({
    id: 'listDeliveries',
    summary: "List a webhook's deliveries, newest first",
    scopes: ['admin'],
    params: IdParams,
    query: DeliveriesQuery,
    returns: { page: DeliveryDto },
  })
  list(@Param('id') id: string, @Query() query: DeliveriesQuery) {
    return this.deliveries.list(id, query);
  }

  @Post('deliveries/:id/retry')
  @Route({
    id: 'retryDelivery',
    summary: 'Send a delivery again now',
    scopes: ['admin'],
    params: DeliveryParams,
    returns: DeliveryDto,
  })
  retry(@Param('id') id: string, @CurrentCaller() caller: Caller) {
    return this.deliveries.retry(id, caller);
  }

  @Post('webhooks/:id/deliveries/retry')
  @Route({
    id: 'retryDeadDeliveries',
    summary: "Send all of a webhook's dead deliveries again",
    scopes: ['admin'],
    params: IdParams,
    returns: DeliveryCountDto,
  })
  retryDead(@Param('id') id: string, @CurrentCaller() caller: Caller) {
    return this.deliveries.retryDead(id, caller);
  }

  @Post('webhooks/:id/deliveries/discard')
  @Route({
    id: 'discardDeadDeliveries',
    summary: "Give up on a webhook's dead deliveries, so that they can be pruned",
    scopes: ['admin'],
    params: IdParams,
    returns: DeliveryCountDto,
  })
  discardDead(@Param('id') id: string, @CurrentCaller() caller: Caller) {
    return this.deliveries.discardDead(id, caller);
  }
}
