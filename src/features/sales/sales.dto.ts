import {
  About,
  Instant,
  Lines,
  LocationCode,
  Metadata,
  Name,
  Nullable,
  Optional,
  Quantity,
  Text,
} from '../../platform/validation/fields.js';

class SaleLineDto {
  @Optional() @Name() sku?: string;

  @Optional()
  @Text(200)
  @About('A GS1 barcode in place of `sku` and `lot`. If it stands for a case, the quantity is in cases.')
  barcode?: string;

  @Quantity() quantity!: number;

  @Optional() @Nullable() @Name() @About('The lot or serial number, for tracked goods.') lot?: string | null;
}

export class SaleDto {
  @LocationCode() @About('Where the till is.') location!: string;
  @Lines(SaleLineDto) lines!: SaleLineDto[];
  @Optional() @Nullable() @Name() @About("The receipt's number. It may repeat.") reference?: string | null;
  @Optional() @Nullable() @Name() @About('The sale counts against their limits.') customer?: string | null;
  @Optional() @Instant() @About('When the goods left, for a sale that is sent late.') occurredAt?: string;
  @Optional() @Metadata() metadata?: Record<string, unknown>;
}
