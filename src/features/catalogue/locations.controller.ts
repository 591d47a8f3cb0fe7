import { Body, Controller, Get, Param, Put, Query } from '@nestjs/common';
import { PageQuery } from '../../platform/http/page.js';
import { type Caller, Route, CurrentCaller } from '../../platform/http/route.js';
import { EditedLocationDto, LocationDto, LocationEditDto, LocationParams } from './locations.dto.js';
import { LocationsService } from './locations.service.js';

@Controller('v1/locations')
export class LocationsController {
  constructor(private readonly locations: LocationsService) {}

  @Get()
  @Route({
    id: 'listLocations',
    summary: 'List locations',
    scopes: ['read', 'shop'],
    query: PageQuery,
    returns: { page: LocationDto },
  })
  list(@Query() query: PageQuery) {
    return this.locations.list(query);
  }

  @Put(':code')
  @Route({
    id: 'putLocation',
    summary: 'Create a location, or change the fields given',
    scopes: ['shop'],
    params: LocationParams,
    body: LocationEditDto,
    also: [201],
    previews: true,
    returns: EditedLocationDto,
  })
  put(@Param('code') code: string, @Body() body: LocationEditDto, @CurrentCaller() caller: Caller) {
    return this.locations.put(code, body, caller);
  }
}
