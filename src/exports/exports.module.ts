import { Module } from '@nestjs/common';
import { StockModule } from '../stock/stock.module.js';
import { ExportsController } from './exports.controller.js';
import { ExportsService } from './exports.service.js';

@Module({ imports: [StockModule], controllers: [ExportsController], providers: [ExportsService] })
export class ExportsModule {}
