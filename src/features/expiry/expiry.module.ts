import { Module } from '@nestjs/common';
import { HoldExpiry } from './hold-expiry.js';
import { LocationReview } from './location-review.js';

@Module({ providers: [HoldExpiry, LocationReview] })
export class ExpiryModule {}
