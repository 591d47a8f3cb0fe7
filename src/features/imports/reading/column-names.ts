export const FIELDS = [
  'sku',
  'name',
  'location',
  'bin',
  'lot',
  'expires_on',
  'on_hand',
  'status',
  'available',
  'uncommitted',
  'unavailable',
  'committed',
  'difference',
  'as_of',
] as const;

export type Field = (typeof FIELDS)[number];

export interface Meaning {
  field: Field;
  /** Among a file's columns for one purpose the lowest rank is read. A tie is for the user to settle. */
  rank: number;
  /** A "new count" column: where it is blank, the column ranked next gives the figure. */
  optional: boolean;
}

/** Every heading that is understood without a mapping, the most telling first. */
const NAMES: [field: Field, headings: string, optional?: true][] = [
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

  ['bin', 'bin, bin name, bin location, bin code, bin number'],
  ['bin', 'shelf, shelf location'],
  ['bin', 'rack'],

  ['lot', 'lot, lot number, lot no, lot code, lot id, lot/serial number, lot/serial, lot/batch, batch/lot'],
  ['lot', 'batch, batch number, batch no, batch code, batch id'],
  ['lot', 'serial, serial number, serial no'],

  ['expires_on', 'expires on, expires, expires at, expiry, expiry date, expiration, expiration date'],
  ['expires_on', 'exp, exp date, expire date, date of expiry, lot expiry, batch expiry, use by, use by date'],
  ['expires_on', 'best before, best before date, bbd'],

  ['on_hand', 'on hand new, new quantity', true],
  ['on_hand', 'physical qoh, physical count, physical quantity, counted, counted quantity, counted qty'],
  ['on_hand', 'on hand, on hand current, on hand quantity, on hand qty, quantity on hand, qty on hand, qoh'],
  ['on_hand', 'stock on hand, soh, current quantity, current stock'],
  ['on_hand', 'quantity, qty, count, stock, stock quantity, stock qty, stock level, stock count, inventory'],
  ['available', 'available, available not editable, available quantity, available qty, available stock'],
  ['available', 'quantity available, qty available, variant inventory qty, salable quantity'],
  ['on_hand', 'units, in stock'],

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
NAMES.forEach(([field, headings, optional = false], rank) => {
  for (const key of headings.split(',').map(headingKey)) {
    MEANINGS.set(key, [...(MEANINGS.get(key) ?? []), { field, rank, optional }]);
  }
});

/** The likeliest meaning first: "Product" is the SKU unless a better column is, and then it is the name. */
export function meaningsOf(heading: string): Meaning[] {
  // A unit or a format hint may follow: "Qty (pcs)", "Expiry (DD/MM/YYYY)".
  const bare = heading.replace(/\((?:pcs|pieces|units?|ea|each|optional|required|[dmy/. -]+)\)\W*$/i, '');
  return MEANINGS.get(headingKey(bare)) ?? [];
}

/** Under the heading "Product", Odoo writes `[FURN_7800] Desk`. */
export const CODE_AND_NAME = /^\[([^\]]+)\] (.+)$/s;

/** Square names the location in the heading. */
export const COUNT_AT_LOCATION = /^((?:current|new)[\s_]+quantity)[\s_]+(\S.*)$/i;

/** In Shopify's oldest layout every column after these is a location, holding what is available there. */
export const BEFORE_LOCATION_COLUMNS = /^(handle|title|option\d(name|value)|sku|hscode|coo)$/;
