import { Module } from '@nestjs/common';
import { EngineModule } from '../engine/engine.module.js';
import { ItemsController } from './items.controller.js';
import { ItemsService } from './items.service.js';
import { LocationsController } from './locations.controller.js';
import { LocationsService } from './locations.service.js';

@Module({
  imports: [EngineModule],
  controllers: [ItemsController, LocationsController],
  providers: [ItemsService, LocationsService],
})
export class CatalogueModule {}
