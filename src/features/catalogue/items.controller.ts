import { Body, Controller, Delete, Get, Param, Post, Put, Query, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { type Caller, Route, CurrentCaller } from '../../platform/http/route.js';
import { SkuParams } from '../stock/stock.dto.js';
import {
  EndLeaseQuery,
  ItemDto,
  ItemEditDto,
  ItemRenameDto,
  ItemsQuery,
  LeaseDto,
  LeaseRequestDto,
  ListedItemDto,
} from './items.dto.js';
import { ItemsService } from './items.service.js';

@Controller('v1/items')
export class ItemsController {
  constructor(private readonly items: ItemsService) {}

  @Get()
  @Route({
    id: 'listItems',
    summary: 'Search items, with their stock',
    scopes: ['read', 'shop'],
    query: ItemsQuery,
    returns: { page: ListedItemDto },
  })
  list(@Query() query: ItemsQuery, @CurrentCaller() caller: Caller) {
    return this.items.list(query, caller);
  }

  @Post()
  @Route({
    id: 'createItem',
    summary: 'Create an item with the next free code',
    scopes: ['shop'],
    body: ItemEditDto,
    idempotencyKey: 'required',
    status: 201,
    returns: ItemDto,
  })
  create(@Body() body: ItemEditDto, @CurrentCaller() caller: Caller) {
    return this.items.create(body, caller);
  }

  @Get(':sku')
  @Route({
    id: 'getItem',
    summary: 'Read an item',
    scopes: ['read', 'shop'],
    params: SkuParams,
    returns: ItemDto,
  })
  get(@Param('sku') sku: string) {
    return this.items.get(sku);
  }

  @Put(':sku')
  @Route({
    id: 'putItem',
    summary: 'Create an item, or change the fields given',
    scopes: ['shop'],
    params: SkuParams,
    body: ItemEditDto,
    leased: true,
    also: [201],
    returns: ItemDto,
  })
  put(@Param('sku') sku: string, @Body() body: ItemEditDto, @CurrentCaller() caller: Caller) {
    return this.items.put(sku, body, caller);
  }

  @Post(':sku/rename')
  @Route({
    id: 'renameItem',
    summary: 'Give an item another SKU; its stock, orders and history follow',
    scopes: ['shop'],
    params: SkuParams,
    body: ItemRenameDto,
    idempotencyKey: 'required',
    leased: true,
    returns: ItemDto,
  })
  rename(@Param('sku') sku: string, @Body() body: ItemRenameDto, @CurrentCaller() caller: Caller) {
    return this.items.rename(sku, body, caller);
  }

  @Put(':sku/lease')
  @Route({
    id: 'takeLease',
    summary: 'Take or renew the sole right to count or edit an item',
    scopes: ['warehouse'],
    params: SkuParams,
    body: LeaseRequestDto,
    leased: true,
    returns: LeaseDto,
  })
  lease(
    @Param('sku') sku: string,
    @Body() body: LeaseRequestDto,
    @CurrentCaller() caller: Caller,
    @Req() request: FastifyRequest,
  ) {
    return this.items.lease(sku, body, caller, () => request.socket.destroyed);
  }

  @Delete(':sku/lease')
  @Route({
    id: 'endLease',
    summary: 'End a lease',
    scopes: ['warehouse'],
    params: SkuParams,
    query: EndLeaseQuery,
    leased: true,
    status: 204,
  })
  endLease(@Param('sku') sku: string, @Query() query: EndLeaseQuery, @CurrentCaller() caller: Caller) {
    return this.items.endLease(sku, query.force ?? false, caller);
  }
}
