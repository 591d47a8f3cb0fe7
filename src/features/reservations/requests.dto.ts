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

export class CartDto {
  @Lines(LineDto) lines!: LineDto[];
}

export class CartWithTermsDto extends CartDto {
  @Optional()
  @List(null, 1, LIMITS.locations)
  @LocationCode({ each: true })
  @About('Use only these locations, in this order.')
  locations?: string[];

  @Optional()
  @Whole(0, LIMITS.shelfLifeDays)
  @About("Raises the items' own minimum.")
  minShelfLifeDays?: number;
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

  @Optional() @Metadata() metadata?: Record<string, unknown>;
}

export class ExtendDto {
  @Whole(1, LIMITS.holdSeconds) @About('From now.') ttlSeconds!: number;
}

export class ConfirmDto {
  @Optional() @Quantity() @About('The version of the cart that was paid for.') expectedVersion?: number;
}

export class ReleaseDto {
  @Optional() @Lines(LineDto) @About('Left out: all that has not shipped.') lines?: LineDto[];
}

export class FulfillDto {
  @Optional()
  @Lines(PickedLineDto)
  @About('What was picked. Left out: the whole order.')
  lines?: PickedLineDto[];
}

export class ReturnDto {
  @Lines(LotLineDto) lines!: LotLineDto[];

  @Optional()
  @LocationCode()
  @About('Left out: quarantine for tracked goods, and where they left for others.')
  location?: string;
}

export class ReservationsQuery extends PageQuery {
  @Optional() @Name() reference?: string;
  @Optional() @OneOf(RESERVATION_STATUSES) status?: ReservationStatus;
  @Optional() @Name() sku?: string;
  @Optional() @LocationCode() location?: string;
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
