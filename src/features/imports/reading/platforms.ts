import { headingKey } from './column-names.js';

/** What is known of another system's export, beyond what its headings say. */
export interface Platform {
  /** It lists products, with any number of columns of the shop's own and rows that have no SKU or share one. */
  catalogue?: true;
  /** `Stock` falls when an order is paid, not when it ships. */
  netOfPaidOrders?: true;
  /** `Quantity` is the count, beside the figure on the books. */
  quantityIsCounted?: true;
  /** It writes 0 for a row that nobody has counted. */
  zeroMayBeUncounted?: true;
  /** A blank date comes from its records, and is no oversight. */
  blankIsUndated?: true;
  /** A status of 0 takes the row's units off sale. */
  statusIsFlag?: true;
  /** Keys of headings that sound as if they were about the stock, and are about the product. */
  ofProduct?: string[];
}

/** Each is known by having all of these headings. */
const PLATFORMS: [name: string, headings: string, Platform][] = [
  ['Stockhold', 'expires_on, on_hand, as_of', { blankIsUndated: true }],
  ['Shopify', 'Handle, Title', { catalogue: true, ofProduct: ['status'] }],
  ['Shopify', 'URL handle, Title', { catalogue: true, ofProduct: ['status'] }],
  ['WooCommerce', 'In stock?, Stock', { catalogue: true, netOfPaidOrders: true }],
  ['WooCommerce', 'ID, Type, SKU, Name, Stock', { catalogue: true, netOfPaidOrders: true }],
  ['WooCommerce', 'post_status, stock', { catalogue: true, netOfPaidOrders: true }],
  ['Square', 'Item Name, Variation Name', { catalogue: true, ofProduct: ['sellable', 'stockable'] }],
  ['Magento', 'source_code, status', { statusIsFlag: true }],
  ['Magento', 'store_view_code, attribute_set_code', { catalogue: true }],
  ['Odoo', 'Product, Counted Quantity', { zeroMayBeUncounted: true }],
  ['Odoo', 'Product, Inventoried Quantity', { zeroMayBeUncounted: true }],
  ['Odoo', 'Product/Internal Reference, Counted Quantity', { zeroMayBeUncounted: true }],
  ['ERPNext', 'Item Code, Quantity, Valuation Rate', { quantityIsCounted: true }],
  ['OpenBoxes', 'Product code, Physical QOH', { blankIsUndated: true }],
];

export function platformOf(keys: string[]): Platform {
  const found = PLATFORMS.find(([, headings]) =>
    headings.split(',').every((it) => keys.includes(headingKey(it))),
  );
  return found?.[2] ?? {};
}

/** Under the heading "Product", Odoo writes `[FURN_7800] Desk`. */
export const CODE_AND_NAME = /^\[([^\]]+)\] (.+)$/s;

/** Square names the location in the heading. */
export const COUNT_AT_LOCATION = /^((?:current|new)[\s_]+quantity)[\s_]+(\S.*)$/i;

/** In Shopify's oldest layout every column after these is a location, holding what is available there. */
export const BEFORE_LOCATION_COLUMNS = /^(handle|title|option\d(name|value)|sku|hscode|coo)$/;
