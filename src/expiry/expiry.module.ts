import { Module } from '@nestjs/common';
import { EngineModule } from '../engine/engine.module.js';
import { HoldExpiry } from './hold-expiry.js';
import { LocationReview } from './location-review.js';

@Module({ imports: [EngineModule], providers: [HoldExpiry, LocationReview] })
export class ExpiryModule {}
