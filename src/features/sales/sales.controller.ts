import { Controller, Post } from '@nestjs/common';
import { type Caller, Route } from '../../platform/http/route.js';
import { ReservationDto } from '../reservations/answers.dto.js';
import { SaleDto } from './sales.dto.js';
import { SalesService } from './sales.service.js';

@Controller('v1/sales')
export class SalesController {
  constructor(private readonly sales: SalesService) {}

  @Post()
  @Route({
    id: 'sell',
    summary: 'Record goods that were sold at a till, whatever the books say',
    scopes: ['till'],
    body: SaleDto,
    idempotencyKey: 'required',
    direct: true,
    status: 201,
    returns: ReservationDto,
  })
  sell({ body, caller }: { body: SaleDto; caller: Caller }) {
    return this.sales.sell(body, caller);
  }
}
