import { Controller, Get, Query } from '@nestjs/common';
import { type Caller, CurrentCaller, Route } from '../../platform/http/route.js';
import { ChangesPageDto, ChangesQuery } from './changes.dto.js';
import { ChangesService } from './changes.service.js';

@Controller('v1/availability/changes')
export class ChangesController {
  constructor(private readonly changes: ChangesService) {}

  @Get()
  @Route({
    id: 'listAvailabilityChanges',
    summary: 'Follow what is available: each SKU whose figure may have changed',
    scopes: ['read', 'checkout', 'till'],
    query: ChangesQuery,
    returns: ChangesPageDto,
  })
  list(@Query() query: ChangesQuery, @CurrentCaller() caller: Caller) {
    return this.changes.read(query, caller);
  }
}
