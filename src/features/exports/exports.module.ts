import { Module } from '@nestjs/common';
import { CsvFiles } from './csv.js';
import { ExportsController } from './exports.controller.js';
import { ExportsService } from './exports.service.js';

const SERVICES = [ExportsService];

@Module({ providers: [...SERVICES, CsvFiles], exports: SERVICES })
export class ExportsModule {}

@Module({ controllers: [ExportsController] })
export class ExportsRoutes {}
