import { Matches } from 'class-validator';
import { TypeFilters } from '../events/events.dto.js';
import { EVENT_TYPES, type EventType } from '../../inventory/records.js';
import { LIMITS } from '../../limits.js';
import { PageQuery } from '../../platform/http/page.js';
import {
  About,
  Default,
  Flag,
  Instant,
  Name,
  Nullable,
  OneOf,
  Optional,
  Str,
  Text,
  Uuid,
  Whole,
} from '../../platform/validation/fields.js';
import { POLICY } from './policy.js';

class WebhookSettings {
  @Optional() @Nullable() @TypeFilters() @About('Null for every type.') types?: string[] | null;
  @Optional() @Nullable() @Text(LIMITS.labelLength) description?: string | null;
  @Optional()
  @Flag()
  @About('While false, nothing is sent and its events wait. An answer of 410 sets it to false.')
  enabled?: boolean;
}

export class NewWebhookDto extends WebhookSettings {
  @Name(POLICY.urlLength) url!: string;
}

export class WebhookChangesDto extends WebhookSettings {
  @Optional() @Name(POLICY.urlLength) url?: string;
}

export class SecretRotationDto {
  @Default(POLICY.secretOverlapSeconds)
  @Whole(0, POLICY.longestSecretOverlapSeconds)
  @About('How long deliveries are signed with the old secret as well.')
  @Optional()
  overlapSeconds!: number;
}

const CAPPED = `Counting stops at ${POLICY.countUpTo}.`;

export class WebhookDto {
  @Uuid() id!: string;
  @Str() url!: string;
  @Nullable() @TypeFilters() types!: string[] | null;
  @Nullable() @Str() description!: string | null;
  @Flag() enabled!: boolean;
  @Instant() createdAt!: string;
  @Whole() @About(`Deliveries still to be made. ${CAPPED}`) pending!: number;
  @Whole() @About(`Deliveries that ran out of retries. ${CAPPED}`) dead!: number;
  @Whole() @About('Events that waited so long, as in a pause, that they were pruned unsent.') missed!: number;
  @Nullable() @Instant() lastDeliveredAt!: string | null;
  @Nullable() @Instant() @About('Set while no attempt succeeds.') failingSince!: string | null;
  @Nullable() @Str() @About('Set while no attempt succeeds.') lastError!: string | null;
  @Nullable() @Instant() @About('Set while an old secret still signs.') previousSecretExpiresAt!:
    string | null;
}

export class WebhookWithSecretDto extends WebhookDto {
  @Nullable() @Str() @About('Shown once. Null in a replay.') secret!: string | null;
}

export const DELIVERY_STATUSES = ['pending', 'delivered', 'dead', 'discarded'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

export class DeliveriesQuery extends PageQuery {
  @Optional() @OneOf(DELIVERY_STATUSES) status?: DeliveryStatus;
}

export class DeliveryParams {
  @Str()
  @Matches(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}_\d{1,15}$/, { message: "must be a delivery's id" })
  id!: string;
}

export class DeliveryDto {
  @Str() id!: string;
  @Uuid() webhookId!: string;
  @Str() eventId!: string;
  @OneOf(EVENT_TYPES) type!: EventType;
  @Instant() @About("The event's time.") createdAt!: string;
  @OneOf(DELIVERY_STATUSES) status!: DeliveryStatus;
  @Whole() attempts!: number;
  @Nullable() @Instant() lastAttemptAt!: string | null;
  @Nullable() @Instant() @About('The earliest time of the next attempt.') nextAttemptAt!: string | null;
  @Nullable() @Whole() @About("The last answer's HTTP status.") lastStatus!: number | null;
  @Nullable() @Str() lastError!: string | null;
}

export class DeliveryCountDto {
  @Whole() @About('How many dead deliveries this changed.') count!: number;
}
