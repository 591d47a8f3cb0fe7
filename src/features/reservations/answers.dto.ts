import type { CartAvailability } from '../../inventory/commands/availability.js';
import { RESERVATION_STATUSES, type ReservationStatus } from '../../inventory/records.js';
import type { AllocationView, ReservationView } from '../../inventory/reservation-view.js';
import {
  About,
  AnyObject,
  Flag,
  Instant,
  List,
  Nullable,
  OneOf,
  Optional,
  Str,
  Uuid,
  Whole,
} from '../../platform/validation/fields.js';

class AllocationDto implements AllocationView {
  @Str() sku!: string;
  @Str() location!: string;
  @Nullable() @Str() lot!: string | null;
  @Nullable() @Str() expiresOn!: string | null;
  @Whole() @About('Set aside here, including what has shipped.') quantity!: number;
  @Whole() fulfilled!: number;
  @Whole() returned!: number;
}

class ReservationLineDto {
  @Str() sku!: string;
  @Whole() quantity!: number;
  @Optional() @Whole() @About('With allowPartial: what was asked for.') requested!: number | undefined;
  @Whole() fulfilled!: number;
  @Whole() released!: number;
  @Whole() returned!: number;
  @Whole() @About('Units that were allocated and then lost.') shortfall!: number;
  @Whole() @About('Units accepted without stock.') backordered!: number;
  @Optional() @Str() @About('When the missing units are due, if enough are.') expectedOn!: string | undefined;
  @List(AllocationDto) allocations!: AllocationDto[];
}

export class ReservationDto implements ReservationView {
  @Uuid() id!: string;
  @Nullable() @Str() reference!: string | null;
  @OneOf(RESERVATION_STATUSES) status!: ReservationStatus;
  @Whole() @About('Rises when the cart changes or the order is amended.') version!: number;
  @Flag() @About('Paid after the hold had expired.') late!: boolean;
  @Optional() @Flag() @About('A payment came after its stock had gone.') refundDue!: true | undefined;
  @Optional() @Str() customer!: string | undefined;
  @Optional() @Flag() @About('It was made at a till.') sale!: true | undefined;
  @AnyObject() metadata!: Record<string, unknown>;
  @Instant() createdAt!: string;
  @Nullable() @Instant() expiresAt!: string | null;
  @List(ReservationLineDto) lines!: ReservationLineDto[];
}

class OutlookDto {
  @Whole()
  @About('Further units that are due and will be sellable, including those that orders wait for.')
  incoming!: number;

  @Nullable()
  @Str()
  @About(
    'When a new cart would get what is not in stock or, if all that is due is taken, when the last of it comes.',
  )
  expectedOn!: string | null;
}

class LineAvailabilityDto extends OutlookDto {
  @Str() sku!: string;
  @Whole() requested!: number;
  @Whole() available!: number;
  @Whole() @About('Further units that would be accepted as a backorder.') backorderable!: number;
}

export class CartAvailabilityDto implements CartAvailability {
  @Flag() ok!: boolean;
  @Nullable()
  @OneOf(['insufficient_stock', 'quantity_exceeded', 'customer_required'])
  @About('What reserve would answer.')
  refusal!: CartAvailability['refusal'];
  @List(LineAvailabilityDto) lines!: LineAvailabilityDto[];
}

class LocationAvailabilityDto {
  @Str() location!: string;
  @Whole() @About('For a cart that names only this location.') available!: number;
}

class SkuAvailabilityDto extends OutlookDto {
  @Str() sku!: string;
  @Nullable() @Whole() @About('Null for an unknown SKU.') available!: number | null;

  @Optional()
  @List(LocationAvailabilityDto)
  @About('With `byLocation`: those named, or else all that sell and that the key may name.')
  locations?: LocationAvailabilityDto[];
}

export class SkusAvailabilityDto {
  @List(SkuAvailabilityDto) data!: SkuAvailabilityDto[];
}
