import { About, Instant, Name, LocationCode, Optional } from '../../platform/validation/fields.js';

export class StockExportQuery {
  @Optional() @LocationCode() location?: string;
  @Optional() @Instant() @About('The stock as it was recorded before this instant.') asOf?: string;
}

export class TraceQuery {
  @Name() sku!: string;
  @Optional() @Name() lot?: string;
  @Optional() @Name() @About('In place of `lot`.') batch?: string;
}
