import type { LeaseView } from '../../inventory/commands/lease.js';
import type { ItemView } from '../../inventory/commands/put-item.js';
import { ITEM_STATUSES, type ItemStatus, type Tracking, TRACKINGS } from '../../inventory/records.js';
import { LIMITS } from '../../limits.js';
import { PageQuery } from '../../platform/http/page.js';
import {
  About,
  Check,
  Flag,
  Instant,
  List,
  Name,
  Nested,
  Nullable,
  OneOf,
  Optional,
  Quantity,
  Str,
  Text,
  Whole,
} from '../../platform/validation/fields.js';
import { StockTotalsDto } from '../stock/stock.dto.js';
import { isGtin } from '../stock/gtin.js';

class CustomerLimitDto {
  @Quantity() quantity!: number;
  @Whole(1, LIMITS.shelfLifeDays) days!: number;
}

const Gtin = () => Check('must be 8, 12, 13 or 14 digits ending in the right check digit', isGtin);

class BarcodeDto {
  @Str() @Gtin() gtin!: string;
  @Quantity() @About('Units in the pack that bears it.') quantity!: number;
}

class ComponentDto {
  @Name() sku!: string;
  @Whole(1, LIMITS.componentQuantity) quantity!: number;
}

export class ItemEditDto {
  @Optional() @OneOf(ITEM_STATUSES) @About('Only an active item is for sale.') status?: ItemStatus;

  @Optional()
  @Nullable()
  @Nested(CustomerLimitDto)
  @About('The most that one `customer` may have in so many days.')
  maxPerCustomer?: CustomerLimitDto | null;

  @Optional() @Nullable() @Text(LIMITS.labelLength) name?: string | null;

  @Optional() @OneOf(TRACKINGS) @About('Can change only while the item has no stock.') tracking?: Tracking;

  @Optional()
  @Nullable()
  @Str()
  @Gtin()
  gtin?: string | null;

  @Optional()
  @Nullable()
  @List(BarcodeDto, 0, 20)
  @About("All its further barcodes, such as a case's.")
  barcodes?: BarcodeDto[] | null;

  @Optional() @Whole(0, LIMITS.shelfLifeDays) minShelfLifeDays?: number;

  @Optional() @Quantity(0) @About('Kept from new carts.') safetyStock?: number;

  @Optional()
  @Nullable()
  @Quantity(0)
  @About('`stock.low` is sent when available falls to this.')
  lowStockThreshold?: number | null;

  @Optional()
  @Quantity(0)
  @About('Units that may be promised without stock, over all reservations.')
  backorderLimit?: number;

  @Optional() @Nullable() @Quantity() maxPerReservation?: number | null;

  @Optional()
  @Nullable()
  @List(ComponentDto, 0, LIMITS.kitComponents)
  @About('Makes the item a kit.')
  components?: ComponentDto[] | null;
}

class LeaseHolderDto {
  @Str() owner!: string;
  @Instant() expiresAt!: string;
}

export class ItemDto implements ItemView {
  @Str() sku!: string;
  @OneOf(ITEM_STATUSES) status!: ItemStatus;
  @Nullable() @Nested(CustomerLimitDto) maxPerCustomer!: CustomerLimitDto | null;
  @Nullable() @Str() name!: string | null;
  @OneOf(TRACKINGS) tracking!: Tracking;
  @Nullable() @Str() gtin!: string | null;
  @List(BarcodeDto) barcodes!: BarcodeDto[];
  @Whole() minShelfLifeDays!: number;
  @Whole() safetyStock!: number;
  @Nullable() @Whole() lowStockThreshold!: number | null;
  @Whole() backorderLimit!: number;
  @Nullable() @Whole() maxPerReservation!: number | null;
  @Nullable() @List(ComponentDto) components!: ComponentDto[] | null;
  @Nullable() @Nested(LeaseHolderDto) lease!: LeaseHolderDto | null;
}

export class ListedItemDto extends ItemDto {
  @Nested(StockTotalsDto) stock!: StockTotalsDto;
}

export class ItemsQuery extends PageQuery {
  @Optional()
  @Text(LIMITS.labelLength)
  @About('Words that the SKU, name or GTIN contains, in any letter case.')
  q?: string;

  @Optional()
  @OneOf([...ITEM_STATUSES, 'all'])
  @About('Without it or `attention`, retired items are left out.')
  status?: ItemStatus | 'all';

  @Optional()
  @OneOf(['low', 'out', 'short', 'quarantine'])
  @About(
    'Active and running low or sold out, owing units to orders, or with units at the quarantine location.',
  )
  attention?: 'low' | 'out' | 'short' | 'quarantine';
}

export class ItemRenameDto {
  @Name() @About('A SKU that no item has.') to!: string;
}

export class LeaseRequestDto {
  @Optional() @Whole(1, LIMITS.leaseSeconds) @About('300 unless given.') ttlSeconds?: number;
  @Optional()
  @Whole(0, LIMITS.leaseWaitSeconds)
  @About("How long to wait for someone else's lease to end.")
  waitSeconds?: number;
  @Optional() @Name() @About("Who is counting; the key's client unless given.") owner?: string;
}

export class EndLeaseQuery {
  @Optional() @Flag() @About('Admin only: end it without its token.') force?: boolean;
}

export class LeaseDto extends LeaseHolderDto implements LeaseView {
  @Str() token!: string;
}
