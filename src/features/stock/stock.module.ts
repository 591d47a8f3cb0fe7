import { Module } from '@nestjs/common';
import { AuditService } from './audit.service.js';
import { LedgerSpans } from './ledger-spans.js';
import { LedgerService } from './ledger.service.js';
import { LotsController } from './lots.controller.js';
import { LotsService } from './lots.service.js';
import { StockController } from './stock.controller.js';
import { StockService } from './stock.service.js';

const SERVICES = [StockService, LotsService, LedgerService, AuditService];

@Module({ providers: [...SERVICES, LedgerSpans], exports: SERVICES })
export class StockModule {}

@Module({ controllers: [StockController, LotsController] })
export class StockRoutes {}
