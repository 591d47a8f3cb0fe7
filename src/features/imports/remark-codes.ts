/** Problems of the whole file, which `skipInvalid` does not pass over. */
export const FILE_PROBLEMS = [
  'unreadable_file',
  'wrong_encoding',
  'several_sheets',
  'unknown_columns',
  'bad_mapping',
  'rival_columns',
  'row_numbers',
  'unread_dates',
  'unread_statuses',
  'unread_counts',
  'unread_locations',
  'unread_lots',
  'unread_directions',
  'unread_settings',
  'rows_differ',
  'already_applied',
] as const;

/** What a problem or a note is about. Programs rely on these, so none is ever renamed. */
export const REMARK_CODES = [
  ...FILE_PROBLEMS,
  // Problems of rows.
  'shifted_row',
  'bad_code',
  'damaged_code',
  'bad_quantity',
  'ambiguous_number',
  'bad_date',
  'ambiguous_date',
  'damaged_date',
  'swapped_date',
  'bad_time',
  'unknown_status',
  'no_sku',
  'no_location',
  'unknown_location',
  'shared_count',
  'maybe_total',
  'maybe_uncounted',
  'two_counts',
  'two_dates',
  'two_statuses',
  'two_settings',
  'bad_setting',
  'barcode_in_use',
  'unknown_sku',
  'similar_sku',
  'similar_lot',
  'not_tracked',
  'lot_required',
  'undated_lot',
  'other_date',
  'unknown_lot',
  'item_leased',
  'insufficient_stock',
  'quantity_exceeded',
  'stale_count',
  'refused',
  'stopped',
  // Notes. `no_sku`, `no_location` and `already_applied` may be notes too.
  'no_count',
  'total_row',
  'heading_row',
  'negative_count',
  'repeated_row',
  'held_back',
  'counted_since',
  'not_for_sale',
  'in_transit',
  'net_figure',
  'lot_withdrawn',
  'still_withdrawn',
  'lot_dated',
  'left_out',
  'emptied',
  'setting_kept',
  'stock_not_loaded',
  'earlier_import',
  /** Stored before remarks had codes. */
  'other',
] as const;

export type RemarkCode = (typeof REMARK_CODES)[number];

export const CHOICE_OPTIONS = [
  'column',
  'location',
  'locationMap',
  'statusMap',
  'createItems',
  'similarSkus',
  'undatedLots',
  'fillDown',
  'dateFormat',
  'dateCells',
  'decimal',
  'encoding',
  'sheet',
  'asOf',
  'again',
] as const;

/** An option of the import, with a value that would settle a problem. */
export interface Choice {
  option: (typeof CHOICE_OPTIONS)[number];
  value: string;
}
