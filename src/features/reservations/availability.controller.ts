import { Body, Controller, Get, Post } from '@nestjs/common';
import { type Caller, CurrentCaller, Route } from '../../platform/http/route.js';
import { CartAvailabilityDto, SkusAvailabilityDto } from './answers.dto.js';
import { CartWithTermsDto, SkusQuery } from './requests.dto.js';
import { ReservationsService } from './reservations.service.js';

@Controller('v1/availability')
export class AvailabilityController {
  constructor(private readonly reservations: ReservationsService) {}

  @Post()
  @Route({
    id: 'checkCart',
    summary: 'What reserve would say; holds nothing',
    scopes: ['read', 'checkout', 'till'],
    body: CartWithTermsDto,
    idempotencyKey: 'ignored',
    returns: CartAvailabilityDto,
  })
  checkCart(@Body() body: CartWithTermsDto, @CurrentCaller() caller: Caller) {
    return this.reservations.checkCart(body, caller);
  }

  @Get()
  @Route({
    id: 'checkSkus',
    summary: 'What is available of each SKU by itself',
    scopes: ['read', 'checkout', 'till'],
    query: SkusQuery,
    direct: true,
    returns: SkusAvailabilityDto,
  })
  checkSkus({ query, caller }: { query: SkusQuery; caller: Caller }) {
    return this.reservations.checkSkus(query, caller);
  }
}
