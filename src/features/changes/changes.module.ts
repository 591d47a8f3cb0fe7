import { Module } from '@nestjs/common';
import { ChangesController } from './changes.controller.js';
import { ChangesService } from './changes.service.js';

@Module({ providers: [ChangesService], exports: [ChangesService] })
export class ChangesModule {}

@Module({ controllers: [ChangesController] })
export class ChangesRoutes {}
