import type { AffectedOrder, Preview } from '../inventory/preview.js';
import { RESERVATION_STATUSES, type ReservationStatus } from '../inventory/records.js';
import { LIMITS } from '../limits.js';
import { About, Flag, List, Nullable, OneOf, Str, Uuid, Whole } from '../platform/validation/fields.js';

class AffectedLineDto {
  @Str() sku!: string;
  @Whole() @About('Units that it would have from another lot or location.') moved!: number;
  @Whole() @About('Units that it would lose.') short!: number;
  @Whole() @About('Missing units that it would gain.') covered!: number;
}

class AffectedOrderDto implements AffectedOrder {
  @Uuid() id!: string;
  @Nullable() @Str() reference!: string | null;
  @OneOf(RESERVATION_STATUSES) status!: ReservationStatus;
  @List(AffectedLineDto) lines!: AffectedLineDto[];
}

/** What a dry run adds to the answer. */
export class PreviewDto implements Preview {
  @Whole() @About('Orders that would have units from another lot or location.') moved!: number;
  @Whole() @About('Orders that would lose units.') short!: number;
  @Whole() @About('Orders that would gain missing units.') covered!: number;

  @List(AffectedOrderDto)
  @About(`The first ${LIMITS.listedOrders}: those that would go short before others, and paid before unpaid.`)
  orders!: AffectedOrderDto[];

  @Flag() @About('False if the change reaches more orders than a dry run follows.') complete!: boolean;
}

export const REMAINING =
  'After a large change, which is already in force: the orders that are still to be moved.';
