import { applyDecorators } from '@nestjs/common';
import { RESERVATION_STATUSES, type ReservationStatus } from '../../inventory/records.js';
import { LIMITS } from '../../limits.js';
import { PageQuery } from '../../platform/http/page.js';
import {
  About,
  Flag,
  Lines,
  List,
  LocationCode,
  Metadata,
  Name,
  Nullable,
  OneOf,
  Optional,
  Quantity,
  Text,
  Uuid,
  Whole,
} from '../../platform/validation/fields.js';

export class LineDto {
  @Name() sku!: string;
  @Quantity() quantity!: number;
}

export class LotLineDto extends LineDto {
  @Optional()
  @Nullable()
  @Name()
  @About('The lot or serial number, for tracked goods.')
  lot?: string | null;
}

class PickedLineDto extends LotLineDto {
  @Optional() @LocationCode() location?: string;
}

const OverrideLimits = () =>
  applyDecorators(Optional(), Flag(), About('Admin only: ignore `maxPerReservation` and `maxPerCustomer`.'));
const AllowShort = () =>
  applyDecorators(
    Optional(),
    Flag(),
    About('Admin or shop only, for what was sold elsewhere: missing units become `shortfall`.'),
  );
const ExpectedVersion = () => applyDecorators(Optional(), Quantity(), About('The version that you read.'));

export class CartDto {
  @Lines(LineDto) lines!: LineDto[];
  @OverrideLimits() overrideLimits?: boolean;
}

export class CartWithTermsDto {
  @Lines(LineDto) lines!: LineDto[];

  @Optional()
  @List(null, 1, LIMITS.locations)
  @LocationCode({ each: true })
  @About('Use only these locations, in this order.')
  locations?: string[];

  @Optional()
  @Whole(0, LIMITS.shelfLifeDays)
  @About("Raises the items' own minimum.")
  minShelfLifeDays?: number;

  @Optional()
  @Nullable()
  @Name()
  @About('An opaque id, the same with every client. Items with `maxPerCustomer` need it.')
  customer?: string | null;
}

export class ReserveDto extends CartWithTermsDto {
  @Optional()
  @Nullable()
  @Name()
  @About('Your order or cart number. Only one live reservation may have it.')
  reference?: string | null;

  @Optional()
  @Whole(1, LIMITS.holdSeconds)
  @About('How long the hold lasts unpaid; 30 minutes unless configured.')
  ttlSeconds?: number;

  @Optional()
  @Flag()
  @About('Lower each line to what there is.')
  allowPartial?: boolean;

  @Optional() @Flag() @About('It is `confirmed` at once.') paid?: boolean;
  @AllowShort() allowShort?: boolean;
  @Optional() @Name() @About('Admin only: the client that owns it.') client?: string;
  @OverrideLimits() overrideLimits?: boolean;
  @Optional() @Metadata() metadata?: Record<string, unknown>;
}

class AmendedLineDto {
  @Name() sku!: string;
  @Quantity(0) @About('Including what has shipped.') quantity!: number;
}

export class AmendDto {
  @Optional()
  @Lines(AmendedLineDto)
  @About('The whole order as it should be. A line that is left out is released.')
  lines?: AmendedLineDto[];

  @Optional()
  @Nullable()
  @List(null, 1, LIMITS.locations)
  @LocationCode({ each: true })
  @About('What has not shipped moves to these. Null lifts the restriction.')
  locations?: string[] | null;

  @ExpectedVersion() expectedVersion?: number;
  @Optional() @Flag() @About('Also accept a `fulfilled` order, to add units to it.') reopen?: boolean;
  @AllowShort() allowShort?: boolean;
  @OverrideLimits() overrideLimits?: boolean;
}

export class ExtendDto {
  @Whole(1, LIMITS.holdSeconds) @About('From now.') ttlSeconds!: number;
}

export class ConfirmDto {
  @Optional() @Quantity() @About('The version of the cart that was paid for.') expectedVersion?: number;
  @OverrideLimits() overrideLimits?: boolean;
}

export class ReleaseDto {
  @Optional() @Lines(LineDto) @About('Left out: all that has not shipped.') lines?: LineDto[];
  @ExpectedVersion() expectedVersion?: number;
}

export class FulfillDto {
  @Optional()
  @Lines(PickedLineDto)
  @About('What was picked. Left out: the whole order.')
  lines?: PickedLineDto[];

  @Optional() @Nullable() @Name() @About("The parcel's number, kept in the ledger.") reference?:
    string | null;
  @ExpectedVersion() expectedVersion?: number;
}

export class UnfulfillDto {
  @Optional()
  @Lines(PickedLineDto)
  @About('Left out: all that has shipped and was not returned.')
  lines?: PickedLineDto[];
}

export class ReturnDto {
  @Lines(LotLineDto) lines!: LotLineDto[];

  @Optional()
  @LocationCode()
  @About('Left out: quarantine for tracked goods, and where they left for others.')
  location?: string;

  @Optional() @Nullable() @Name() @About("The return's number, kept in the ledger.") reference?:
    string | null;
  @Optional() @Nullable() @Text() note?: string | null;
}

export class ReservationsQuery extends PageQuery {
  @Optional() @List(null, 1, LIMITS.listedOrders) @Uuid({ each: true }) id?: string[];
  @Optional() @Name() reference?: string;
  @Optional() @OneOf(RESERVATION_STATUSES) status?: ReservationStatus;
  @Optional() @Name() sku?: string;
  @Optional() @LocationCode() location?: string;
  @Optional() @Name() client?: string;
  @Optional() @Name() customer?: string;
  @Optional() @Flag() @About('Whether it is missing units, as `shortfall` or `backordered`.') short?: boolean;
  @Optional() @Name() @About('Part of a reference or an id, in any letter case.') q?: string;
  @Optional() @OneOf(['newest', 'oldest']) first?: 'newest' | 'oldest';
}

export class SkusQuery {
  @List(null, 1, LIMITS.availabilitySkus) @Name(LIMITS.nameLength, { each: true }) sku!: string[];

  @Optional()
  @List(null, 1, LIMITS.locations)
  @LocationCode({ each: true })
  @About('As for a cart that names these locations.')
  location?: string[];

  @Optional() @Flag() @About('Also give the figure of each location by itself.') byLocation?: boolean;
}
