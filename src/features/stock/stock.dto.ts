import type { AdjustedLine, AdjustmentView } from '../../inventory/commands/adjust.js';
import type { BalanceView, StockTotals } from '../../inventory/commands/read-stock.js';
import type { TransferView } from '../../inventory/commands/transfer.js';
import { LOT_STATUSES, type LotStatus, type Reason, REASONS } from '../../inventory/records.js';
import { LIMITS } from '../../limits.js';
import { PreviewDto } from '../preview.dto.js';
import { Unavailable } from '../unavailable.dto.js';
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
  Text,
  Uuid,
  Whole,
} from '../../platform/validation/fields.js';
import { LotLineDto } from '../reservations/requests.dto.js';

export class SkuParams {
  @Name() sku!: string;
}

export class GoodsLineDto {
  @Optional() @Name() sku?: string;

  @Optional()
  @Text(200)
  @About('A GS1 barcode in place of `sku`, `lot` and `expiresOn`. If it has a count, the figure is in packs.')
  barcode?: string;

  @Optional() @Nullable() @Name() lot?: string | null;
  @Optional() @Nullable() @Name() @About('Of a serial number.') batch?: string | null;

  @Optional()
  @Nullable()
  @Day()
  @About('Required for a new lot; null if it has no expiry date.')
  expiresOn?: string | null;
}

export class AdjustmentLineDto extends GoodsLineDto {
  @Optional() @LocationCode() @About('`main` unless given.') location?: string;

  @Optional() @Quantity(-LIMITS.quantity) delta?: number;

  @Optional() @Quantity(0) @About('A count, in place of `delta`. Needs `expected` or `asOf`.') setTo?: number;

  @Optional()
  @Nullable()
  @Whole(0, LIMITS.onHand)
  @About('The on hand that you saw. Null overwrites.')
  expected?: number | null;

  @Optional() @Instant() @About('When the count was true. Later movements are applied on top.') asOf?: string;
}

class Explained {
  @Optional() @Nullable() @Name() @About('Your document number, kept in the ledger.') reference?:
    string | null;
  @Optional() @Nullable() @Text() note?: string | null;
}

export class AdjustDto extends Explained {
  @OneOf(REASONS) reason!: Reason;
  @Lines(AdjustmentLineDto) lines!: AdjustmentLineDto[];
}

export class TransferRequestDto extends Explained {
  @LocationCode() from!: string;
  @LocationCode() to!: string;
  @Lines(LotLineDto) lines!: LotLineDto[];

  @Optional()
  @Flag()
  @About('May take allocated units. Their orders go with them where their terms allow.')
  moveOrders?: boolean;
}

export class StockQuery {
  @Optional()
  @Quantity()
  @About(`List so many of \`lots\`, and never more than ${LIMITS.pageSize}. The totals always cover all.`)
  limit?: number;

  @Optional() @Text() @About('The `nextCursor` of the page before.') cursor?: string;
}

class AdjustedLineDto implements AdjustedLine {
  @Str() sku!: string;
  @Str() location!: string;
  @Nullable() @Str() lot!: string | null;
  @Whole() delta!: number;
  @Whole() onHand!: number;
  @Optional() @Flag() @About('A later count had already been recorded.') skipped?: true;
}

export class AdjustmentDto implements AdjustmentView {
  @Uuid() id!: string;
  @List(AdjustedLineDto) lines!: AdjustedLineDto[];
  @Optional() @Nested(PreviewDto) @About('Only from a dry run.') preview?: PreviewDto;
}

export class TransferDto implements TransferView {
  @Uuid() id!: string;
  @Str() from!: string;
  @Str() to!: string;
  @List(LotLineDto) lines!: TransferView['lines'];
  @Optional() @Nested(PreviewDto) @About('Only from a dry run.') preview?: PreviewDto;
}

export class Counters {
  @Whole() onHand!: number;
  @Whole() @About('For unpaid holds.') held!: number;
  @Whole() @About('For paid orders.') committed!: number;
}

export class StockTotalsDto extends Counters implements StockTotals {
  @Str() sku!: string;
  @Whole()
  @About('Unallocated units that are expired, short-dated, quarantined, in transit or at a closed location.')
  unsellable!: number;
  @Whole() safetyStock!: number;
  @Whole() shortfall!: number;
  @Whole() backordered!: number;
  @Whole() @About('Still due on deliveries and transfers.') incoming!: number;
  @Nullable() @Str() @About('When the first of them is.') expectedOn!: string | null;
  @Whole() available!: number;
  @Nested(Unavailable) unavailable!: Unavailable;
}

class BalanceDto extends Counters implements BalanceView {
  @Str() location!: string;
  @Nullable() @Str() lot!: string | null;
  @Nullable() @Str() expiresOn!: string | null;
  @OneOf(LOT_STATUSES) status!: LotStatus;
  @Whole() available!: number;
  @Nullable()
  @OneOf(['expired', 'quarantined', 'closed', 'inTransit', 'shortDated'])
  unsellableBecause!: BalanceView['unsellableBecause'];
}

export class StockDto extends StockTotalsDto {
  @List(BalanceDto) @About('The balances that are not empty, earliest expiry first.') lots!: BalanceDto[];
  @Nullable() @Str() @About('Set if there are more of `lots`.') nextCursor!: string | null;
}
