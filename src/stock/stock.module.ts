import { Module } from '@nestjs/common';
import { EngineModule } from '../engine/engine.module.js';
import { AuditService } from './audit.service.js';
import { LedgerService } from './ledger.service.js';
import { LotsController } from './lots.controller.js';
import { LotsService } from './lots.service.js';
import { StockController } from './stock.controller.js';
import { StockService } from './stock.service.js';

@Module({
  imports: [EngineModule],
  controllers: [StockController, LotsController],
  providers: [StockService, LotsService, LedgerService, AuditService],
  exports: [LotsService, LedgerService],
})
export class StockModule {}
