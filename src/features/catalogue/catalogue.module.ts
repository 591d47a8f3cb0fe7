import { Module } from '@nestjs/common';
import { ClientsController } from './clients.controller.js';
import { ClientsService } from './clients.service.js';
import { ItemsController } from './items.controller.js';
import { ItemsService } from './items.service.js';
import { LocationsController } from './locations.controller.js';
import { LocationsService } from './locations.service.js';

const SERVICES = [ItemsService, LocationsService, ClientsService];

@Module({ providers: SERVICES, exports: SERVICES })
export class CatalogueModule {}

@Module({ controllers: [ItemsController, LocationsController, ClientsController] })
export class CatalogueRoutes {}
