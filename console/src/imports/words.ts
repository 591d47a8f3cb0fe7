import type { Schemas } from '../api/api';
import { sentence } from '../ui/format';
import { type Choice, sidesOf } from './options';

type Mode = Schemas['Import']['mode'];

const STOCK_MEANINGS = {
  ignore: 'Ignored',
  sku: 'SKU',
  name: 'Name',
  location: 'Location',
  bin: 'Bin',
  lot: 'Lot or serial number',
  batch: 'Batch of a serial number',
  expires_on: 'Expiry date',
  status: 'Lot status',
  on_hand: 'Quantity',
  available: 'Available to sell',
  uncommitted: 'On hand less paid orders',
  unavailable: 'Not for sale',
  committed: 'Sold in the other system',
  difference: 'Difference from the books',
  as_of: 'Counted at',
};

const ITEM_MEANINGS: Record<Schemas['ImportItemChange']['field'] | 'ignore', string> = {
  ignore: 'Ignored',
  sku: 'SKU',
  name: 'Name',
  status: 'Status',
  tracking: 'Tracking',
  gtin: 'Barcode (GTIN)',
  barcodes: 'Further barcodes',
  min_shelf_life_days: 'Days of shelf life needed',
  safety_stock: 'Safety stock',
  low_stock_threshold: 'Low stock at',
  backorder_limit: 'Backorder limit',
  max_per_reservation: 'Limit per reservation',
  max_per_customer: 'Limit per customer',
  max_per_customer_days: 'Limit per customer: days',
  components: 'Components',
};

export const MEANINGS: Record<NonNullable<Schemas['ImportColumn']['field']> | 'ignore', string> = {
  ...STOCK_MEANINGS,
  ...ITEM_MEANINGS,
};

export const meaningsIn = (mode: Mode) => (mode === 'items' ? ITEM_MEANINGS : STOCK_MEANINGS);

export const MODES: Record<Mode, { label: string; description: string }> = {
  set: { label: 'Counts', description: 'They replace what is on hand.' },
  add: { label: 'Deliveries', description: 'They are added to what is on hand.' },
  items: { label: 'Item settings', description: 'Names, barcodes and limits. Stock stays as it is.' },
};

const ANSWERS: Partial<Record<string, string>> = {
  'createItems=true': 'Create the unknown items',
  'similarSkus=same': 'They are the items that they look like',
  'similarSkus=different': 'They are different items',
  'undatedLots=true': 'These lots never expire',
  'fillDown=true': 'A blank cell means the same as the one above',
  'dateFormat=dmy': 'Dates are day, month, year',
  'dateFormat=mdy': 'Dates are month, day, year',
  'dateFormat=ymd': 'Dates are year, month, day',
  'dateCells=keep': 'The dates are right as they are',
  'dateCells=swap': 'Swap day and month back',
  'decimal=point': 'Numbers are as in 1,200.00',
  'decimal=comma': 'Numbers are as in 1.200,00',
  'encoding=windows-1252': 'It was saved as Western European text',
  'encoding=utf-16le': 'It was saved as "Unicode Text"',
  'asOf=now': 'They were counted just now',
  'again=skip': 'Leave out the rows that were imported before',
  'again=apply': 'It is a new delivery: add all the rows',
};

export function labelOf(choice: Choice): string {
  const { option, value } = choice;
  const [name, meaning] = sidesOf(choice);
  switch (option) {
    case 'column': {
      const [field, place] = meaning.split('@') as [keyof typeof MEANINGS, string?];
      return `${name}: ${MEANINGS[field]}${place ? ` at ${place}` : ''}`;
    }
    case 'locationMap':
    case 'statusMap':
      return `${name}: ${meaning}`;
    case 'location':
      return `Rows with no location are at ${value}`;
    default:
      return ANSWERS[`${option}=${value}`] ?? `${sentence(option)}: ${value}`;
  }
}

const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const SENTENCE = new RegExp(`(?:${QUOTED.source}|.)+?(?:\\. (?=[A-Z])|$)`, 'g');
const ADVICE = /\boption\b|\w=|\b[a-z]+[A-Z]/;

/** Without the sentences that tell a programmer which option to send: the page offers those as buttons. */
export function plainly(message: string): string {
  const [first = '', ...rest] = message.match(SENTENCE) ?? [];
  const advice = rest.findIndex((it) => ADVICE.test(it.replace(QUOTED, '')));
  return [first, ...(advice < 0 ? rest : rest.slice(0, advice))].join('').trim();
}
