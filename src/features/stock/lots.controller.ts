import { Body, Controller, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { PageQuery } from '../../platform/http/page.js';
import { type Caller, Route, CurrentCaller } from '../../platform/http/route.js';
import {
  BatchDto,
  BatchEditDto,
  BatchParams,
  EditedLotDto,
  ListedLotDto,
  LotDto,
  LotEditDto,
  LotParams,
  LotRenameDto,
  LotsQuery,
  NewLotDto,
  TraceDto,
} from './lots.dto.js';
import { LotsService } from './lots.service.js';

@Controller('v1')
export class LotsController {
  constructor(private readonly lots: LotsService) {}

  @Get('lots')
  @Route({
    id: 'listLots',
    summary: 'List lots, earliest expiry first',
    scopes: ['read'],
    query: LotsQuery,
    returns: { page: ListedLotDto },
  })
  list(@Query() query: LotsQuery) {
    return this.lots.list(query);
  }

  @Put('items/:sku/lots/:lot')
  @Route({
    id: 'putLot',
    summary: 'Make a lot before any of it arrives',
    scopes: ['warehouse'],
    params: LotParams,
    body: NewLotDto,
    leased: true,
    also: [201],
    returns: LotDto,
  })
  put(@Param() params: LotParams, @Body() body: NewLotDto, @CurrentCaller() caller: Caller) {
    return this.lots.put(params, body, caller);
  }

  @Patch('items/:sku/lots/:lot')
  @Route({
    id: 'editLot',
    summary: 'Quarantine, recall, reinstate or redate a lot',
    scopes: ['warehouse'],
    params: LotParams,
    body: LotEditDto,
    leased: true,
    previews: true,
    returns: EditedLotDto,
  })
  edit(@Param() params: LotParams, @Body() body: LotEditDto, @CurrentCaller() caller: Caller) {
    return this.lots.edit(params, body, caller);
  }

  @Post('items/:sku/lots/:lot/rename')
  @Route({
    id: 'renameLot',
    summary: "Mend a lot's code, or merge it into another lot",
    scopes: ['warehouse'],
    params: LotParams,
    body: LotRenameDto,
    idempotencyKey: 'required',
    leased: true,
    previews: true,
    returns: EditedLotDto,
  })
  rename(@Param() params: LotParams, @Body() body: LotRenameDto, @CurrentCaller() caller: Caller) {
    return this.lots.rename(params, body, caller);
  }

  @Get('items/:sku/lots/:lot/trace')
  @Route({
    id: 'traceLot',
    summary: 'Every order that holds or has received the lot',
    scopes: ['read'],
    params: LotParams,
    query: PageQuery,
    returns: { page: TraceDto },
  })
  trace(@Param() params: LotParams, @Query() query: PageQuery) {
    return this.lots.trace(params, query);
  }

  @Get('items/:sku/batches/:batch')
  @Route({
    id: 'getBatch',
    summary: 'Read a batch of serial numbers',
    scopes: ['read'],
    params: BatchParams,
    returns: BatchDto,
  })
  readBatch(@Param() params: BatchParams, @CurrentCaller() caller: Caller) {
    return this.lots.readBatch(params, caller);
  }

  @Patch('items/:sku/batches/:batch')
  @Route({
    id: 'editBatch',
    summary: 'Quarantine, recall or reinstate a batch of serial numbers',
    scopes: ['warehouse'],
    params: BatchParams,
    body: BatchEditDto,
    leased: true,
    previews: true,
    returns: BatchDto,
  })
  editBatch(@Param() params: BatchParams, @Body() body: BatchEditDto, @CurrentCaller() caller: Caller) {
    return this.lots.editBatch(params, body, caller);
  }

  @Get('items/:sku/batches/:batch/trace')
  @Route({
    id: 'traceBatch',
    summary: 'Every order that holds or has received a serial number of the batch',
    scopes: ['read'],
    params: BatchParams,
    query: PageQuery,
    returns: { page: TraceDto },
  })
  traceBatch(@Param() params: BatchParams, @Query() query: PageQuery) {
    return this.lots.trace(params, query);
  }
}
