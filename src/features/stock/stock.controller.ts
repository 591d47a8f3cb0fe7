import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { type Caller, Route, CurrentCaller } from '../../platform/http/route.js';
import { AuditService } from './audit.service.js';
import { AuditDto, MovementDto, MovementsQuery, SummaryDto, SummaryQuery } from './ledger.dto.js';
import { LedgerService } from './ledger.service.js';
import { LevelsDto, LevelsQuery } from './levels.dto.js';
import {
  AdjustDto,
  AdjustmentDto,
  StockDto,
  StockQuery,
  TransferDto,
  TransferRequestDto,
  SkuParams,
} from './stock.dto.js';
import { StockService } from './stock.service.js';

@Controller('v1')
export class StockController {
  constructor(
    private readonly stock: StockService,
    private readonly ledger: LedgerService,
    private readonly audits: AuditService,
  ) {}

  @Get('items/:sku/stock')
  @Route({
    id: 'getStock',
    summary: "An item's stock by location and lot",
    scopes: ['read', 'shop'],
    params: SkuParams,
    query: StockQuery,
    returns: StockDto,
  })
  read(@Param('sku') sku: string, @Query() query: StockQuery, @CurrentCaller() caller: Caller) {
    return this.stock.read(sku, query, caller);
  }

  @Get('stock')
  @Route({
    id: 'getLevels',
    summary: 'On hand, allocated and available, for many items at the locations named',
    scopes: ['read', 'shop'],
    query: LevelsQuery,
    returns: LevelsDto,
  })
  levels(@Query() query: LevelsQuery, @CurrentCaller() caller: Caller) {
    return this.stock.levels(query, caller);
  }

  @Post('stock/adjustments')
  @Route({
    id: 'adjustStock',
    summary: 'Receive, count or write off: all lines or none',
    scopes: ['warehouse', 'shop'],
    body: AdjustDto,
    idempotencyKey: 'required',
    leased: true,
    previews: true,
    status: 201,
    returns: AdjustmentDto,
  })
  adjust(@Body() body: AdjustDto, @CurrentCaller() caller: Caller) {
    return this.stock.adjust(body, caller);
  }

  @Post('stock/transfers')
  @Route({
    id: 'transferStock',
    summary: 'Move unallocated units to another location',
    scopes: ['warehouse', 'shop'],
    body: TransferRequestDto,
    idempotencyKey: 'required',
    leased: true,
    previews: true,
    status: 201,
    returns: TransferDto,
  })
  transfer(@Body() body: TransferRequestDto, @CurrentCaller() caller: Caller) {
    return this.stock.transfer(body, caller);
  }

  @Get('movements')
  @Route({
    id: 'listMovements',
    summary: 'The ledger, newest first',
    scopes: ['read'],
    query: MovementsQuery,
    returns: { page: MovementDto },
  })
  movements(@Query() query: MovementsQuery) {
    return this.ledger.list(query);
  }

  @Get('movements/summary')
  @Route({
    id: 'listSummary',
    summary: "Each item's opening stock, changes and closing stock in a period",
    scopes: ['read'],
    query: SummaryQuery,
    returns: { page: SummaryDto },
  })
  summary(@Query() query: SummaryQuery) {
    return this.ledger.summary(query);
  }

  @Get('audit')
  @Route({
    id: 'audit',
    summary: 'Check every counter against the ledger and open allocations',
    scopes: ['read'],
    returns: AuditDto,
  })
  audit() {
    return this.audits.audit();
  }
}
