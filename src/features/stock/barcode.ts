import { dayOf } from '../../dates.js';
import { gtin14 } from '../../inventory/barcodes.js';
import type { Tracking } from '../../inventory/records.js';
import { quoted, Refusal } from '../../refusal.js';
import type { PackLabel } from '../../store/barcodes.js';
import { elementsOf } from './barcode-elements.js';
import { isGtin } from './gtin.js';

export interface Barcode {
  /** 14 digits each. There are two where the same eight digits are both an EAN-8 and a UPC-E. */
  gtins: string[];
  lot?: string;
  serial?: string;
  expiresOn?: string;
  /** Units in the pack. */
  count?: number;
  /** The GTIN is that of the contents, and `count` says how many of those there are. */
  ofContents?: true;
}

/** Up to 20 characters of printable ASCII. A longer one has swallowed the next field. */
const LOT_OR_SERIAL = /^[!-~]{1,20}$/;
const COUNT = /^(?!0+$)\d{1,8}$/;
const DROPPED_SEPARATOR = 'the scanner may be dropping the FNC1 separator';

/** A UPC-E is a UPC-A without a run of zeros, whose place its seventh digit gives. */
function upcAOf(digits: string): string[] {
  if (!/^0\d{7}$/.test(digits)) return [];
  const [kind, check] = [Number(digits[6]), digits[7]!];
  if (kind <= 2) return [`${digits.slice(0, 3)}${kind}0000${digits.slice(3, 6)}${check}`];
  if (kind <= 4) return [`${digits.slice(0, kind + 1)}00000${digits.slice(kind + 1, 6)}${check}`];
  return [`${digits.slice(0, 6)}0000${kind}${check}`];
}

/** Day 00 is the month's end. The library rolls impossible dates over, so the digits are read here. */
function dateOf(digits: string): string | undefined {
  const date = digits.replace(/^(\d\d)(\d\d)(\d\d)$/, '20$1-$2-$3').replace(/-00$/, '');
  return /^\d{6}$/.test(digits) && !Number.isNaN(dayOf(date)) ? date : undefined;
}

/** Reads what a scanner sends for a GS1 barcode. Returns text that says what is wrong when it cannot. */
export function readBarcode(scanned: string): Barcode | string {
  const elements = elementsOf(scanned);
  if (typeof elements === 'string') return elements;
  const values = new Map(elements);
  if (elements.some(([ai, value]) => values.get(ai) !== value))
    return 'gives one field twice, with different values';
  const [own, contents, lot, serial] = ['01', '02', '10', '21'].map((ai) => values.get(ai));

  const gtin = own ?? contents;
  if (gtin === undefined) return 'has no GTIN, (01) or (02)';
  const gtins = [gtin, ...(scanned.includes(']E4') ? [] : upcAOf(gtin))].filter(isGtin).map(gtin14);
  if (gtins.length === 0) return `has a GTIN, ${gtin}, whose length or check digit is wrong`;
  if ([lot, serial].some((value) => value !== undefined && !LOT_OR_SERIAL.test(value)))
    return `has a lot (10) or serial number (21) that is not 1 to 20 characters; ${DROPPED_SEPARATOR}`;

  const dateAi = values.has('17') ? '17' : '15';
  const date = values.get(dateAi);
  const expiresOn = date === undefined ? undefined : dateOf(date);
  if (date !== undefined && !expiresOn)
    return `has a date (${dateAi}), ${date}, that is not a real YYMMDD date`;

  // Beside (02), the count (37) is of those contents, and not of what (01) names.
  const count = own ? (values.get('30') ?? (contents ? undefined : values.get('37'))) : values.get('37');
  if (!own && count === undefined) return 'names its contents (02) and not their count (37)';
  if (count !== undefined && !COUNT.test(count))
    return `has a count, ${count}, that is not from 1 to 99999999; ${DROPPED_SEPARATOR}`;
  return {
    gtins: [...new Set(gtins)],
    lot,
    serial,
    expiresOn,
    count: count ? Number(count) : undefined,
    ofContents: own ? undefined : true,
  };
}

/** The one item that the barcode names, and what it says of the pack. `labels` is by GTIN of 14 digits. */
export function packOf(barcode: Barcode, labels: ReadonlyMap<string, PackLabel>) {
  const { gtins, count, ofContents } = barcode;
  const [label, other] = gtins.flatMap((gtin) => labels.get(gtin) ?? []);
  if (!label)
    return new Refusal('unknown_sku', `No item has the GTIN ${gtins.join(' or ')}.`, { gtin: gtins[0] });
  const { sku, name, tracking, quantity } = label;
  if (other && (other.sku !== sku || other.quantity !== quantity)) {
    return new Refusal(
      'unknown_sku',
      `The barcode is ${quoted(sku)} as an EAN-8 and ${quoted(other.sku)} as a UPC-E. Give the SKU.`,
    );
  }
  // A case that prints its own count says what is in it, not how many cases there are.
  const units = ofContents ? count! * quantity : (count ?? quantity);
  return { sku, name, tracking, units, ...trackedBy(tracking, barcode) };
}

/** What the barcode says that an item of this tracking keeps. A serial number takes the place of the lot. */
function trackedBy(
  tracking: Tracking,
  { lot, serial, expiresOn }: Barcode,
): { lot?: string; batch?: string; expiresOn?: string } {
  if (tracking === 'none') return {};
  return tracking === 'lot' ? { lot, expiresOn } : { lot: serial, batch: lot, expiresOn };
}
