import { invalidField, quoted, Refusal } from '../refusal.js';
import type { Books } from './books.js';
import { gather } from './reader.js';
import type { Item } from './records.js';

/** Scanners give a GTIN as 14 digits however it was typed. */
export const gtin14 = (gtin: string): string => gtin.padStart(14, '0');

export const gtinsOf = ({ gtin, barcodes }: Partial<Pick<Item, 'gtin' | 'barcodes'>>): string[] => [
  ...(gtin ? [gtin] : []),
  ...(barcodes ?? []).map((it) => it.gtin),
];

const bears = (item: Item, code: string): boolean => gtinsOf(item).some((it) => gtin14(it) === code);

/** Asks for all their owners at once, in place of one a round trip. */
export function readOwners({ reader }: Books, gtins: Iterable<string>): void {
  gather(gtins, (gtin) => reader.get('gtinOwner', { gtin: gtin14(gtin) }));
}

/** An owner that this batch has loaded is judged as it is now, not as it was stored. */
function ownerOf(books: Books, code: string): string | null {
  const latest = books.barcodes.get(code);
  if (latest) return bears(latest, code) ? latest.sku : null;
  const stored = books.reader.get('gtinOwner', { gtin: code });
  const loaded = stored === null ? null : books.stocks.get(stored)?.item;
  return loaded && !bears(loaded, code) ? null : stored;
}

const inUse = (gtin: string, sku: string): Refusal =>
  new Refusal('invalid_state', `GTIN ${gtin} already belongs to ${quoted(sku)}.`, { sku, gtin });

/** One transaction cannot move a barcode: its items are written in no order. */
export function refuseStoredOwner({ reader }: Books, sku: string, gtins: string[]): Refusal | null {
  for (const gtin of gtins) {
    const owner = reader.get('gtinOwner', { gtin: gtin14(gtin) });
    if (owner !== null && owner !== sku) return inUse(gtin, owner);
  }
  return null;
}

/** Makes these the item's, before it is changed to bear them. Each barcode names one pack of one item. */
export function takeBarcodes(books: Books, item: Item, gtins: string[]): Refusal | null {
  const codes = gtins.map(gtin14);
  const twice = gtins.find((gtin, at) => codes.indexOf(gtin14(gtin)) < at);
  if (twice) return invalidField('barcodes', `must not repeat ${twice}, among them or as the item's "gtin"`);
  const fresh = gtins.filter((gtin) => !bears(item, gtin14(gtin)));
  readOwners(books, fresh);
  for (const gtin of fresh) {
    const sku = ownerOf(books, gtin14(gtin));
    if (sku !== null) return inUse(gtin, sku);
    books.journal.put(books.barcodes, gtin14(gtin), item);
  }
  return null;
}
