import { Body, Controller, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { IdParams } from '../../platform/http/page.js';
import { type Caller, CurrentCaller, Route } from '../../platform/http/route.js';
import {
  CancelIncomingDto,
  EditedIncomingDto,
  IncomingDto,
  IncomingEditDto,
  IncomingQuery,
  NewIncomingDto,
  ReceiptDto,
} from './incoming.dto.js';
import { IncomingService } from './incoming.service.js';

@Controller('v1/incoming')
export class IncomingController {
  constructor(private readonly incoming: IncomingService) {}

  @Post()
  @Route({
    id: 'addIncoming',
    summary: "Expect a supplier's delivery, or send a transfer on its way",
    scopes: ['warehouse'],
    body: NewIncomingDto,
    idempotencyKey: 'required',
    leased: true,
    status: 201,
    returns: IncomingDto,
  })
  add(@Body() body: NewIncomingDto, @CurrentCaller() caller: Caller) {
    return this.incoming.add(body, caller);
  }

  @Get()
  @Route({
    id: 'listIncoming',
    summary: 'Deliveries and transfers, newest first',
    scopes: ['read', 'shop'],
    query: IncomingQuery,
    returns: { page: IncomingDto },
  })
  list(@Query() query: IncomingQuery, @CurrentCaller() caller: Caller) {
    return this.incoming.list(query, caller);
  }

  @Get(':id')
  @Route({
    id: 'getIncoming',
    summary: 'A delivery or transfer',
    scopes: ['read', 'shop'],
    params: IdParams,
    returns: IncomingDto,
  })
  get(@Param('id') id: string, @CurrentCaller() caller: Caller) {
    return this.incoming.get(id, caller);
  }

  @Patch(':id')
  @Route({
    id: 'editIncoming',
    summary: 'Move the day on which it is expected',
    scopes: ['warehouse'],
    params: IdParams,
    body: IncomingEditDto,
    previews: true,
    returns: EditedIncomingDto,
  })
  edit(@Param('id') id: string, @Body() body: IncomingEditDto, @CurrentCaller() caller: Caller) {
    return this.incoming.edit(id, body, caller);
  }

  @Post(':id/receive')
  @Route({
    id: 'receiveIncoming',
    summary: 'Book in what has come, or all that is due',
    scopes: ['warehouse'],
    params: IdParams,
    body: ReceiptDto,
    idempotencyKey: 'required',
    leased: true,
    returns: IncomingDto,
  })
  receive(@Param('id') id: string, @Body() body: ReceiptDto, @CurrentCaller() caller: Caller) {
    return this.incoming.receive(id, body, caller);
  }

  @Post(':id/cancel')
  @Route({
    id: 'cancelIncoming',
    summary: 'Stop waiting for the rest; units in transit go back or are written off',
    scopes: ['warehouse'],
    params: IdParams,
    body: CancelIncomingDto,
    leased: true,
    previews: true,
    returns: EditedIncomingDto,
  })
  cancel(@Param('id') id: string, @Body() body: CancelIncomingDto, @CurrentCaller() caller: Caller) {
    return this.incoming.cancel(id, body, caller);
  }
}
