import { Module } from '@nestjs/common';
import { ExportsController } from './exports.controller.js';
import { ExportsService } from './exports.service.js';

const SERVICES = [ExportsService];

@Module({ providers: SERVICES, exports: SERVICES })
export class ExportsModule {}

@Module({ controllers: [ExportsController] })
export class ExportsRoutes {}
