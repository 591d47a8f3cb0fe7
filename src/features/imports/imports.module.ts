import { Module } from '@nestjs/common';
import { ImportWorker } from './import-worker.js';
import { ImportsController } from './imports.controller.js';
import { ImportsQueries } from './imports.queries.js';
import { ImportsService } from './imports.service.js';

const SERVICES = [ImportsService, ImportsQueries, ImportWorker];

@Module({ providers: SERVICES, exports: SERVICES })
export class ImportsModule {}

@Module({ controllers: [ImportsController] })
export class ImportsRoutes {}
