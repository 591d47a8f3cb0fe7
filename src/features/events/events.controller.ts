import { Controller, Get, Query } from '@nestjs/common';
import { Route } from '../../platform/http/route.js';
import { EventPageDto, EventsQuery } from './events.dto.js';
import { FeedService } from './feed.service.js';

@Controller('v1/events')
export class EventsController {
  constructor(private readonly feed: FeedService) {}

  @Get()
  @Route({
    id: 'listEvents',
    summary: 'Follow every change, oldest first',
    scopes: ['read', 'shop'],
    query: EventsQuery,
    returns: EventPageDto,
  })
  list(@Query() query: EventsQuery) {
    return this.feed.read(query);
  }
}
