import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { Config } from '../../platform/config.js';
import { IdParams, PageQuery } from '../../platform/http/page.js';
import { type Caller, Route, CurrentCaller } from '../../platform/http/route.js';
import { Authenticator } from './authenticator.js';
import { CreatedKeyDto, KeyDto, NewKeyDto } from './keys.dto.js';
import { KeysService } from './keys.service.js';

@Controller('v1/keys')
export class KeysController {
  constructor(
    private readonly keys: KeysService,
    private readonly authenticator: Authenticator,
    private readonly config: Config,
  ) {}

  @Post()
  @Route({
    id: 'createKey',
    summary: 'Make an API key',
    scopes: ['admin'],
    body: NewKeyDto,
    status: 201,
    returns: CreatedKeyDto,
  })
  create(@Body() body: NewKeyDto, @CurrentCaller() caller: Caller) {
    return this.keys.create(body, caller);
  }

  @Get()
  @Route({
    id: 'listKeys',
    summary: 'List the keys that work',
    scopes: ['admin'],
    query: PageQuery,
    returns: { page: KeyDto },
  })
  list(@Query() query: PageQuery) {
    return this.keys.list(query);
  }

  @Delete(':id')
  @Route({
    id: 'revokeKey',
    summary: 'Revoke a key, in every process within 5 s',
    scopes: ['admin'],
    params: IdParams,
    status: 204,
  })
  async revoke(@Param('id') id: string, @CurrentCaller() caller: Caller) {
    const outcome = await this.keys.revoke(id, caller, this.config.adminKey === undefined);
    this.authenticator.forget();
    return outcome;
  }
}
