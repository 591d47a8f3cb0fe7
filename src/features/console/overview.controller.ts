import { Controller, Get, Query } from '@nestjs/common';
import { Route } from '../../platform/http/route.js';
import { OverviewDto, OverviewQuery } from './overview.dto.js';
import { OverviewService } from './overview.service.js';

@Controller('v1/overview')
export class OverviewController {
  constructor(private readonly overview: OverviewService) {}

  @Get()
  @Route({
    id: 'getOverview',
    summary: 'Holds, payments and expiries over time, and what needs attention',
    scopes: ['read'],
    query: OverviewQuery,
    returns: OverviewDto,
  })
  get(@Query() query: OverviewQuery) {
    return this.overview.read(query);
  }
}
