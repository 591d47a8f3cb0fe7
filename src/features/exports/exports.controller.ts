import type { Readable } from 'node:stream';
import { Controller, Get, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { LIMITS } from '../../limits.js';
import { Route } from '../../platform/http/route.js';
import { MovementFiltersDto, SummaryFiltersDto } from '../stock/ledger.dto.js';
import { StockExportQuery, TraceQuery } from './exports.dto.js';
import { ExportsService } from './exports.service.js';

function download(reply: FastifyReply, name: string, csv: Readable): Readable {
  // A reader that has stopped would keep the file for ever.
  reply.raw.setTimeout(LIMITS.reportSeconds * 1000);
  void reply.type('text/csv; charset=utf-8').header('content-disposition', `attachment; filename="${name}"`);
  return csv;
}

@Controller('v1/exports')
export class ExportsController {
  constructor(private readonly exports: ExportsService) {}

  @Get('stock.csv')
  @Route({
    id: 'exportStock',
    summary: 'On hand by location and lot, in a file that can be imported',
    scopes: ['read'],
    query: StockExportQuery,
    returns: 'text/csv',
  })
  async stock(@Query() query: StockExportQuery, @Res({ passthrough: true }) reply: FastifyReply) {
    return download(reply, 'stock.csv', await this.exports.stock(query));
  }

  @Get('items.csv')
  @Route({
    id: 'exportItems',
    summary: "Every item's settings, in a file that can be imported",
    scopes: ['read'],
    returns: 'text/csv',
  })
  async items(@Res({ passthrough: true }) reply: FastifyReply) {
    return download(reply, 'items.csv', await this.exports.items());
  }

  @Get('movements.csv')
  @Route({
    id: 'exportMovements',
    summary: 'The ledger, newest first',
    scopes: ['read'],
    query: MovementFiltersDto,
    returns: 'text/csv',
  })
  async ledger(@Query() query: MovementFiltersDto, @Res({ passthrough: true }) reply: FastifyReply) {
    return download(reply, 'movements.csv', await this.exports.ledger(query));
  }

  @Get('summary.csv')
  @Route({
    id: 'exportSummary',
    summary: "Each item's opening stock, changes and closing stock in a period",
    scopes: ['read'],
    query: SummaryFiltersDto,
    returns: 'text/csv',
  })
  async summary(@Query() query: SummaryFiltersDto, @Res({ passthrough: true }) reply: FastifyReply) {
    return download(reply, 'summary.csv', await this.exports.summary(query));
  }

  @Get('trace.csv')
  @Route({
    id: 'exportTrace',
    summary: 'Every order that holds or has received a lot, or a batch of serial numbers',
    scopes: ['read'],
    query: TraceQuery,
    returns: 'text/csv',
  })
  async trace(@Query() query: TraceQuery, @Res({ passthrough: true }) reply: FastifyReply) {
    return download(reply, 'trace.csv', await this.exports.trace(query));
  }
}
