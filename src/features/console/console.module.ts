import { Module } from '@nestjs/common';
import { Activity } from './activity.js';
import { ConsolePages } from './console-pages.js';
import { LookupController } from './lookup.controller.js';
import { LookupService } from './lookup.service.js';
import { OverviewController } from './overview.controller.js';
import { OverviewService } from './overview.service.js';

const SERVICES = [OverviewService, LookupService];

@Module({ providers: [...SERVICES, Activity], exports: SERVICES })
export class ConsoleModule {}

@Module({ controllers: [OverviewController, LookupController], providers: [ConsolePages] })
export class ConsoleRoutes {}
