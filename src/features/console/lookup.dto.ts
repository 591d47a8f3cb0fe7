import { OBJECTIONS, type Verdict } from '../../inventory/commands/judge-pack.js';
import { LOT_STATUSES, type LotStatus, type Tracking, TRACKINGS } from '../../inventory/records.js';
import {
  About,
  List,
  LocationCode,
  Nullable,
  OneOf,
  Optional,
  Str,
  Text,
  Whole,
} from '../../platform/validation/fields.js';

export class ScanQuery {
  @Text(200) @About('A SKU, a GTIN, a GS1 string or a GS1 Digital Link.') code!: string;
  @Optional() @LocationCode() @About('Whose day judges expiry; `main` unless given.') location?: string;
}

export class ItemNameDto {
  @Str() sku!: string;
  @Nullable() @Str() name!: string | null;
}

export class ItemNamesDto {
  @List(ItemNameDto) @About('Unknown SKUs are left out.') data!: ItemNameDto[];
}

export class ScanDto extends ItemNameDto implements Verdict {
  @OneOf(TRACKINGS) tracking!: Tracking;
  @Nullable() @Str() @About('The lot or serial number, if the item is tracked.') lot!: string | null;
  @Nullable() @Str() @About("A serial number's batch, if the barcode has one.") batch!: string | null;
  @Nullable() @Str() expiresOn!: string | null;
  @Whole() @About("Units in the pack: the barcode's count, or 1.") quantity!: number;
  @Nullable() @OneOf(LOT_STATUSES) @About("The lot's, if it is known.") status!: LotStatus | null;

  @Nullable()
  @OneOf(OBJECTIONS)
  @About('Why a till should not hand the pack over. A recalled lot is `quarantined` here.')
  unsellableBecause!: Verdict['unsellableBecause'];
}
