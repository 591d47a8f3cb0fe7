export const STOCK_FIELDS = [
  'sku',
  'name',
  'location',
  'bin',
  'lot',
  'batch',
  'expires_on',
  'status',
  'on_hand',
  'available',
  'uncommitted',
  'unavailable',
  'committed',
  'difference',
  'as_of',
] as const;

export const ITEM_FIELDS = [
  'sku',
  'name',
  'status',
  'tracking',
  'gtin',
  'barcodes',
  'min_shelf_life_days',
  'safety_stock',
  'low_stock_threshold',
  'backorder_limit',
  'max_per_reservation',
  'max_per_customer',
  'max_per_customer_days',
  'components',
] as const;

export const FIELDS = [...new Set([...STOCK_FIELDS, ...ITEM_FIELDS])];

export type ItemField = (typeof ITEM_FIELDS)[number];
export type Field = (typeof FIELDS)[number];

/** What a row's figure takes in: all units, those free to sell, or all but those of paid orders. */
export type CountField = 'on_hand' | 'available' | 'uncommitted';

export const isCount = (field: Field | null): field is CountField =>
  field === 'on_hand' || field === 'available' || field === 'uncommitted';

/** What a heading says of its figures. `book` is what another system believed; `plain` could be anything. */
export type CountKind = 'new' | 'counted' | 'delivered' | 'plain' | 'book' | 'available' | 'vague';

export interface Meaning {
  field: Field;
  /** Among a file's columns for one purpose the lowest rank is read. A tie is for the user to settle. */
  rank: number;
  kind?: CountKind;
}

/** The headings that need no mapping, the most telling first. Any other column is judged by what it holds. */
const NAMES: [field: Field, headings: string, kind?: CountKind][] = [
  ['sku', 'sku, skus, sku code, variant sku, product sku, item sku, seller sku, stock keeping unit'],
  ['sku', 'item code, product code, stock code, article code, internal reference, default code'],
  [
    'sku',
    'product/internal reference, item number, item no, part number, part no, article number, article no',
  ],
  ['sku', 'code, item id, product id'],
  ['sku', 'product, item, article'],

  ['name', 'name, product name, item name'],
  ['name', 'title, product title'],
  ['name', 'product, item, article'],
  ['name', 'description, item description, product description'],

  ['location', 'warehouse, warehouse code, source code, location code'],
  ['location', 'location, location name, warehouse name, stock location'],
  ['location', 'store, site, branch, depot'],

  ['bin', 'bin, bin name, bin location, bin code, bin number, shelf, shelf location, rack, aisle'],
  ['bin', 'pallet, pallet id, pallet no, pallet number, sscc, invoice, invoice no, invoice number'],

  ['lot', 'lot, lot number, lot no, lot code, lot id, lot/serial number, lot/serial, lot/batch, batch/lot'],
  ['lot', 'batch, batch number, batch no, batch code, batch id, b no, chargennummer'],
  ['lot', 'serial, serial number, serial no'],
  ['lot', 'charge'],

  ['expires_on', 'expires on, expires, expires at, expiry, expiry date, expiration, expiration date'],
  ['expires_on', 'exp, exp date, expire date, date of expiry, lot expiry, batch expiry, use by, use by date'],
  ['expires_on', 'best before, best before date, bbd'],
  ['expires_on', 'valid until, exp dt, expiry dt, best before end, bbe, mhd, verfallsdatum'],

  ['status', 'lot status, batch status, quality status, qc status'],
  ['status', 'status, stock status, inventory status, is_in_stock'],

  ['on_hand', 'on hand new, new quantity', 'new'],
  ['on_hand', 'physical qoh, physical count, physical quantity, physical qty, count', 'counted'],
  ['on_hand', 'counted, counted quantity, counted qty, qty counted, inventoried quantity', 'counted'],
  ['on_hand', 'received, received quantity, received qty, quantity received, qty received', 'delivered'],
  ['on_hand', 'delivered, delivered quantity, delivered qty, quantity delivered, qty delivered', 'delivered'],
  ['on_hand', 'on hand, on hand current, on hand quantity, on hand qty, quantity on hand', 'book'],
  ['on_hand', 'qty on hand, qoh, stock on hand, soh, current quantity, current qty, current stock', 'book'],
  ['on_hand', 'stock, stock quantity, stock qty, stock level, stock count, inventory', 'book'],
  ['on_hand', 'quantity, qty', 'plain'],
  ['available', 'available, available not editable, available quantity, available qty', 'available'],
  ['available', 'available stock, quantity available, qty available, salable quantity', 'available'],
  ['available', 'variant inventory qty, inventory quantity', 'available'],
  ['on_hand', 'units, in stock', 'vague'],

  ['unavailable', 'unavailable, unavailable not editable'],
  ['committed', 'committed, committed not editable'],
  ['difference', 'difference, inventory diff quantity'],

  ['as_of', 'as of, counted at, count time'],
];

/** Case, spacing and punctuation vary freely. A question mark stays: WooCommerce's "In stock?" is a flag. */
export function headingKey(heading: string): string {
  return heading
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}?]/gu, '');
}

const MEANINGS = new Map<string, Meaning[]>();
NAMES.forEach(([field, headings, kind], rank) => {
  for (const key of headings.split(',').map(headingKey)) {
    MEANINGS.getOrInsert(key, []).push({ field, rank, kind });
  }
});

/** The likeliest meaning first: "Product" is the SKU unless a better column is, and then it is the name. */
export function meaningsOf(heading: string): Meaning[] {
  // A unit or a format hint may follow: "Qty (pcs)", "Expiry (DD/MM/YYYY)".
  const bare = heading.replace(/\((?:pcs|pieces|units?|ea|each|optional|required|[dmy/. -]+)\)\W*$/i, '');
  return MEANINGS.get(headingKey(bare)) ?? [];
}

/** The column that `rejected.csv` adds. It is never read, so that the file can be sent back as it is. */
export const PROBLEM_HEADING = 'import_problem';
