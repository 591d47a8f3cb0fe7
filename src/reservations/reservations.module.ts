import { Module } from '@nestjs/common';
import { EngineModule } from '../engine/engine.module.js';
import { AvailabilityController } from './availability.controller.js';
import { ReservationsController } from './reservations.controller.js';
import { ReservationsService } from './reservations.service.js';

@Module({
  imports: [EngineModule],
  controllers: [ReservationsController, AvailabilityController],
  providers: [ReservationsService],
})
export class ReservationsModule {}
