import { Module } from '@nestjs/common';
import { SalesController } from './sales.controller.js';
import { SalesService } from './sales.service.js';

@Module({ providers: [SalesService], exports: [SalesService] })
export class SalesModule {}

@Module({ controllers: [SalesController] })
export class SalesRoutes {}
