import { Body, Controller, Get, Param, Post, Put, Query } from '@nestjs/common';
import { PageQuery } from '../../platform/http/page.js';
import { type Caller, CurrentCaller, Route } from '../../platform/http/route.js';
import { ClientDto, ClientEditDto, ClientParams, ExpiredHoldsDto } from './clients.dto.js';
import { ClientsService } from './clients.service.js';

@Controller('v1/clients')
export class ClientsController {
  constructor(private readonly clients: ClientsService) {}

  @Get()
  @Route({
    id: 'listClients',
    summary: 'List clients with their settings',
    scopes: ['admin'],
    query: PageQuery,
    returns: { page: ClientDto },
  })
  list(@Query() query: PageQuery) {
    return this.clients.list(query);
  }

  @Put(':name')
  @Route({
    id: 'putClient',
    summary: "Change the settings given, for all of a client's keys",
    scopes: ['admin'],
    params: ClientParams,
    body: ClientEditDto,
    returns: ClientDto,
  })
  put(@Param('name') name: string, @Body() body: ClientEditDto, @CurrentCaller() caller: Caller) {
    return this.clients.put(name, body, caller);
  }

  @Post(':name/expire-holds')
  @Route({
    id: 'expireHolds',
    summary: "End all of a client's unpaid holds",
    scopes: ['admin'],
    params: ClientParams,
    returns: ExpiredHoldsDto,
  })
  expireHolds(@Param('name') name: string, @CurrentCaller() caller: Caller) {
    return this.clients.expireHolds(name, caller);
  }
}
