import type { IncomingView } from '../../inventory/incoming.js';
import { INCOMING_STATUSES, type IncomingStatus } from '../../inventory/records.js';
import { PageQuery } from '../../platform/http/page.js';
import {
  About,
  Day,
  Flag,
  Instant,
  Lines,
  List,
  LocationCode,
  Name,
  Nested,
  Nullable,
  OneOf,
  Optional,
  Quantity,
  Str,
  Uuid,
  Whole,
} from '../../platform/validation/fields.js';
import { PreviewDto } from '../preview.dto.js';
import { LotLineDto } from '../reservations/requests.dto.js';
import { GoodsLineDto } from '../stock/stock.dto.js';

export class NewIncomingDto {
  @Optional() @LocationCode() @About('`main` unless given.') to?: string;

  @Optional()
  @Nullable()
  @LocationCode()
  @About('Makes it a transfer, whose units leave this location now.')
  from?: string | null;

  @Day() expectedOn!: string;
  @Optional() @Nullable() @Name() @About('Your document number, kept in the ledger.') reference?:
    string | null;
  @Optional() @Flag() @About('Carts may take what is due as backorders.') presell?: boolean;
  @Lines(LotLineDto) lines!: LotLineDto[];
}

export class IncomingEditDto {
  @Day() expectedOn!: string;
}

class ReceiptLineDto extends GoodsLineDto {
  @Optional() @LocationCode() @About('Its destination unless given.') location?: string;
  @Optional() @Quantity() @About('How many came.') delta?: number;
  @Optional() @Quantity() @About('The same as `delta`. Send one of them.') quantity?: number;
}

export class ReceiptDto {
  @Optional() @Lines(ReceiptLineDto) @About('All that is due, unless given.') lines?: ReceiptLineDto[];
}

export class CancelIncomingDto {
  @Optional() @Flag() @About('Write off what is in transit, and do not send it back.') lost?: boolean;
}

export class IncomingQuery extends PageQuery {
  @Optional() @OneOf(INCOMING_STATUSES) status?: IncomingStatus;
  @Optional() @Name() sku?: string;
  @Optional() @LocationCode() @About('At either end.') location?: string;
  @Optional() @Name() reference?: string;
}

class IncomingLineDto {
  @Str() sku!: string;
  @Optional() @Str() lot!: string | undefined;
  @Whole() quantity!: number;
  @Whole() @About('More than `quantity` if a supplier sent more.') received!: number;
}

export class IncomingDto implements IncomingView {
  @Uuid() id!: string;
  @OneOf(INCOMING_STATUSES) status!: IncomingStatus;
  @Nullable() @Str() @About("Null for a supplier's delivery.") from!: string | null;
  @Str() to!: string;
  @Str() expectedOn!: string;
  @Nullable() @Str() reference!: string | null;
  @Flag() presell!: boolean;
  @Flag() @About('What was in transit when it was cancelled was written off.') lost!: boolean;
  @Str() @About('Who made it.') client!: string;
  @Instant() createdAt!: string;
  @List(IncomingLineDto) lines!: IncomingLineDto[];
}

export class EditedIncomingDto extends IncomingDto {
  @Optional() @Nested(PreviewDto) @About('Only from a dry run.') preview?: PreviewDto;
}
