import { Module } from '@nestjs/common';
import { HoldExpiry } from './hold-expiry.js';
import { LocationReview } from './location-review.js';
import { Settling } from './settling.js';

@Module({ providers: [HoldExpiry, LocationReview, Settling], exports: [Settling] })
export class ExpiryModule {}
