import { Module } from '@nestjs/common';
import { EngineModule } from '../engine/engine.module.js';
import { ExportsModule } from '../exports/exports.module.js';
import { ImportWorker } from './import-worker.js';
import { ImportsController } from './imports.controller.js';
import { ImportsQueries } from './imports.queries.js';
import { ImportsService } from './imports.service.js';

@Module({
  imports: [EngineModule, ExportsModule],
  controllers: [ImportsController],
  providers: [ImportsService, ImportsQueries, ImportWorker],
})
export class ImportsModule {}
