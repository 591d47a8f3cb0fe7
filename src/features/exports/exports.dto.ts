import { LocationCode, Name, Optional, Uuid } from '../../platform/validation/fields.js';

export class StockExportQuery {
  @Optional() @LocationCode() location?: string;
}

export class LedgerExportQuery extends StockExportQuery {
  @Optional() @Name() sku?: string;
  @Optional() @Name() lot?: string;
  @Optional() @Uuid() reservationId?: string;
}
