import gs1 from 'gs1-barcode-parser-mod';
import { isGtin } from './gtin.js';
import { gtin14 } from '../../inventory/commands/put-item.js';
import { dayOf } from '../../dates.js';

export interface Barcode {
  gtin: string;
  lot?: string;
  serial?: string;
  expiresOn?: string;
}

/** Up to 20 characters of printable ASCII. A longer one has swallowed the next field. */
const LOT_OR_SERIAL = /^[!-~]{1,20}$/;

/** Reads a GS1 element string or a plain EAN or UPC. Returns text that says what is wrong when it cannot. */
export function readBarcode(scanned: string): Barcode | string {
  // Labels print spaces between the parts, and no GS1 value may hold one.
  const text = scanned.trim().replaceAll(' ', '');
  const fields = /^\d{8,14}$/.test(text) ? [{ ai: '01', raw: text }] : elementsOf(text);
  if (typeof fields === 'string') return fields;
  const values = new Map(fields.map(({ ai, raw }) => [ai, raw]));
  if (fields.some(({ ai, raw }) => values.get(ai) !== raw))
    return 'gives one field twice, with different values';
  const [gtin, lot, date, serial] = ['01', '10', '17', '21'].map((ai) => values.get(ai));

  if (gtin === undefined) return 'has no GTIN (01)';
  if (!isGtin(gtin)) return `has a GTIN, ${gtin}, whose length or check digit is wrong`;
  if ([lot, serial].some((value) => value !== undefined && !LOT_OR_SERIAL.test(value))) {
    return 'has a lot (10) or serial number (21) that is not 1 to 20 characters; the scanner may be dropping the FNC1 separator';
  }
  // Day 00 is the month's end. The library rolls impossible dates over, so the digits are read here.
  const expiresOn = date?.replace(/^(\d\d)(\d\d)(\d\d)$/, '20$1-$2-$3').replace(/-00$/, '');
  if (
    expiresOn !== undefined &&
    (!/^\d{4}-\d\d/.test(expiresOn) || Number.isNaN(dayOf(expiresOn)) || date?.slice(2, 4) === '00')
  ) {
    return `has an expiry date (17), ${date!}, that is not a real YYMMDD date`;
  }
  return { gtin: gtin14(gtin), lot, serial, expiresOn };
}

function elementsOf(text: string) {
  try {
    // Some scanners send the leading FNC1 too.
    return gs1.parseBarcode(text.startsWith('\x1d') ? text.slice(1) : text).parsedCodeItems;
  } catch (reason) {
    return `is not a GS1 string: ${String(reason)}`;
  }
}
