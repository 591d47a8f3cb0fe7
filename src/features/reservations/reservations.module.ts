import { Module } from '@nestjs/common';
import { AvailabilityController } from './availability.controller.js';
import { ReservationsController } from './reservations.controller.js';
import { ReservationsService } from './reservations.service.js';

const SERVICES = [ReservationsService];

@Module({ providers: SERVICES, exports: SERVICES })
export class ReservationsModule {}

@Module({ controllers: [ReservationsController, AvailabilityController] })
export class ReservationsRoutes {}
