import { Module } from '@nestjs/common';
import { Activity } from './activity.js';
import { ConsolePages } from './console-pages.js';
import { OverviewController } from './overview.controller.js';
import { OverviewService } from './overview.service.js';

@Module({ controllers: [OverviewController], providers: [Activity, OverviewService, ConsolePages] })
export class ConsoleModule {}
