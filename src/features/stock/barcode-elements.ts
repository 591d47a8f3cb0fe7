import gs1 from 'gs1-barcode-parser-mod';

type Element = [applicationIdentifier: string, value: string];

const FNC1 = '\x1d';
/** An EAN, UPC or ITF-14, then any composite part, which comes as a second message. */
const PLAIN = /^(\d{8,14})(?:\|?\]e0(.+))?$/s;
/** The path ends with a GTIN or a pallet's code, and what qualifies it. */
const LINK_PATH = /\/0[01]\/\d{8,18}(\/\d{2,4}\/[^/]+)*(?=\/?$)/;

/** A scanner may be set to name the kind of barcode first, such as `]d2`. It then does so for every kind. */
export const withoutSymbology = (scanned: string): string =>
  scanned.trim().replace(/^\][A-Za-z][\dA-Za-z]/, '');

function elementsOfString(text: string): Element[] | string {
  try {
    // Some scanners send the leading FNC1 too.
    const { parsedCodeItems } = gs1.parseBarcode(text.startsWith(FNC1) ? text.slice(1) : text);
    return parsedCodeItems.map(({ ai, raw }) => [ai, raw]);
  } catch (reason) {
    return `is not a GS1 string: ${String(reason)}`;
  }
}

/** A GS1 Digital Link holds its data in the address itself, which is never visited. */
function elementsOfLink(text: string): Element[] | string {
  const url = URL.parse(text);
  const path = url && LINK_PATH.exec(url.pathname)?.[0];
  if (!path) return 'is a web address, but not a GS1 Digital Link with /01/ and a GTIN';
  try {
    return [
      ...path
        .matchAll(/\/(\d+)\/([^/]+)/g)
        .map(([, ai, value]): Element => [ai!, decodeURIComponent(value!)]),
      ...url.searchParams.entries().filter(([name]) => /^\d+$/.test(name)),
    ];
  } catch {
    return 'is a GS1 Digital Link with a wrong percent-encoding';
  }
}

/** The fields of a scan in any of GS1's forms, or text that says why it has none. */
export function elementsOf(scanned: string): Element[] | string {
  // Labels print spaces between the parts, and no GS1 value may hold one.
  const text = withoutSymbology(scanned).replaceAll(' ', '');
  if (/^https?:\/\//i.test(text)) return elementsOfLink(text);
  // Books and magazines add a price or an issue to their EAN.
  if (scanned.trimStart().startsWith(']E3')) return [['01', text.slice(0, 13)]];
  const [, gtin, composite = ''] = PLAIN.exec(text) ?? [];
  if (gtin === undefined) return elementsOfString(text);
  const more = elementsOfString(composite);
  return typeof more === 'string' ? more : [['01', gtin], ...more];
}
