import { Controller, Get, Query } from '@nestjs/common';
import { type Caller, CurrentCaller, Route } from '../../platform/http/route.js';
import { SkusQuery } from '../reservations/requests.dto.js';
import { ItemNamesDto, ScanDto, ScanQuery } from './lookup.dto.js';
import { LookupService } from './lookup.service.js';

@Controller('v1')
export class LookupController {
  constructor(private readonly lookup: LookupService) {}

  @Get('scan')
  @Route({
    id: 'scan',
    summary: 'The item, lot and expiry date that a barcode stands for, and whether it may be sold',
    scopes: ['read', 'till', 'shop'],
    query: ScanQuery,
    returns: ScanDto,
  })
  scan(@Query() query: ScanQuery, @CurrentCaller() caller: Caller) {
    return this.lookup.scan(query, caller);
  }

  @Get('item-names')
  @Route({
    id: 'nameItems',
    summary: 'The names of up to 500 items',
    scopes: ['read'],
    query: SkusQuery,
    returns: ItemNamesDto,
  })
  names(@Query() query: SkusQuery) {
    return this.lookup.names(query.sku);
  }
}
