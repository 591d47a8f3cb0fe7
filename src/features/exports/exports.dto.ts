import { About, Instant, LocationCode, Optional } from '../../platform/validation/fields.js';

export class StockExportQuery {
  @Optional() @LocationCode() location?: string;
  @Optional() @Instant() @About('The stock as it was recorded before this instant.') asOf?: string;
}
