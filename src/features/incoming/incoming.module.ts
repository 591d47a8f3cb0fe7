import { Module } from '@nestjs/common';
import { IncomingController } from './incoming.controller.js';
import { IncomingService } from './incoming.service.js';

@Module({ providers: [IncomingService], exports: [IncomingService] })
export class IncomingModule {}

@Module({ controllers: [IncomingController] })
export class IncomingRoutes {}
