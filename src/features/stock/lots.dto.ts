import type { BatchView } from '../../inventory/commands/edit-batch.js';
import type { LotView } from '../../inventory/commands/edit-lot.js';
import {
  LOT_STATUSES,
  type LotStatus,
  RESERVATION_STATUSES,
  type ReservationStatus,
} from '../../inventory/records.js';
import { PageQuery } from '../../platform/http/page.js';
import {
  About,
  Day,
  Flag,
  Name,
  Nested,
  Nullable,
  OneOf,
  Optional,
  Str,
  Text,
  Uuid,
  Whole,
} from '../../platform/validation/fields.js';
import { PreviewDto, REMAINING } from '../preview.dto.js';
import { Counters } from './stock.dto.js';

export class LotParams {
  @Name() sku!: string;
  @Name() lot!: string;
}

export class LotEditDto {
  @Optional() @OneOf(LOT_STATUSES) status?: LotStatus;
  @Optional() @Nullable() @Day() expiresOn?: string | null;
  @Optional() @Nullable() @Text() note?: string | null;
  @Optional() @Nullable() @Name() @About('Of a serial number.') batch?: string | null;
}

export class NewLotDto {
  @Nullable() @Day() @About('Null if it has no expiry date.') expiresOn!: string | null;
  @Optional() @OneOf(LOT_STATUSES) status?: LotStatus;
  @Optional() @Text() note?: string;
  @Optional() @Name() @About('Of a serial number.') batch?: string;
}

export class LotRenameDto {
  @Name() to!: string;
  @Optional() @Flag() @About('Needed if `to` exists: the two become one lot.') merge?: boolean;
}

export class LotsQuery extends PageQuery {
  @Optional() @Name() sku?: string;
  @Optional() @Name() @About('A lot code, of any item.') lot?: string;
  @Optional() @Name() @About('The serial numbers of this batch.') batch?: string;
  @Optional() @OneOf(LOT_STATUSES) status?: LotStatus;
  @Optional()
  @Day()
  @About('The short-dated report: lots whose date is before this one.')
  expiresBefore?: string;
  @Optional() @Flag() @About('Leave out lots that have nothing on hand.') inStock?: boolean;

  @Optional()
  @Flag()
  @About("In stock, and within 30 days of being too old to sell by its item's shelf life, or past that.")
  shortDated?: boolean;

  @Optional() @Name() @About('Part of a lot code, or a whole batch, in any letter case.') q?: string;
}

class LotFacts extends Counters implements LotView {
  @Str() sku!: string;
  @Str() lot!: string;
  @Optional() @Str() @About('Of a serial number that has one.') batch?: string;
  @Nullable() @Str() expiresOn!: string | null;
  @OneOf(LOT_STATUSES) status!: LotStatus;
  @Nullable() @Str() note!: string | null;
}

export class LotDto extends LotFacts {
  @Optional() @Whole() @About(REMAINING) remaining?: number;
}

export class EditedLotDto extends LotDto {
  @Optional() @Nested(PreviewDto) @About('Only from a dry run.') preview?: PreviewDto;
}

export class ListedLotDto extends LotFacts {
  @Nullable()
  @Whole()
  @About('Until its date, by the day where it is kept. Negative once it has expired.')
  daysLeft!: number | null;
}

export class BatchParams {
  @Name() sku!: string;
  @Name() batch!: string;
}

export class BatchEditDto {
  @OneOf(LOT_STATUSES) status!: LotStatus;
  @Optional() @Text() note?: string;
  @Optional() @Flag() @About('Makes a new batch though it looks like a known one.') distinct?: boolean;
}

export class BatchDto implements BatchView {
  @Str() sku!: string;
  @Str() batch!: string;
  @OneOf(LOT_STATUSES) status!: LotStatus;
  @Nullable() @Str() note!: string | null;
  @Whole() @About('Its serial numbers, on hand or not.') serials!: number;
  @Whole() onHand!: number;
  @Whole()
  @About("The item's serial numbers that have no batch, and so may be of this one.")
  serialsWithoutBatch!: number;
  @Optional() @Whole() @About(REMAINING) remaining?: number;
  @Optional() @Nested(PreviewDto) @About('Only from a dry run.') preview?: PreviewDto;
}

export class TraceDto {
  @Uuid() reservationId!: string;
  @Nullable() @Str() reference!: string | null;
  @OneOf(RESERVATION_STATUSES) status!: ReservationStatus;
  @Whole() @About('Of this lot or batch, set aside or shipped.') quantity!: number;
  @Whole() fulfilled!: number;
  @Whole() returned!: number;
}
