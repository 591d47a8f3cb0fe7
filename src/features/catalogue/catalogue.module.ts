import { Module } from '@nestjs/common';
import { ItemsController } from './items.controller.js';
import { ItemsService } from './items.service.js';
import { LocationsController } from './locations.controller.js';
import { LocationsService } from './locations.service.js';

const SERVICES = [ItemsService, LocationsService];

@Module({ providers: SERVICES, exports: SERVICES })
export class CatalogueModule {}

@Module({ controllers: [ItemsController, LocationsController] })
export class CatalogueRoutes {}
