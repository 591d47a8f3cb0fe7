// A leading apostrophe makes a spreadsheet keep a cell as text. The two functions here are inverses.

/** What Excel leaves of a long number, such as a barcode, once it has saved it as CSV. */
export const ROUNDED_NUMBER = /^\d[.,]\d+E\+\d\d$/;
export const FORMULA_ERROR = /^#(N\/A|REF!|VALUE!|NAME\?|DIV\/0!)$/;
/** What people type where an item has no lot. */
export const PLACEHOLDER = /^(n\/a|[-–—]+)$/i;

const GUARDED = /^'+([=+\-–—@\t\r\d#]|n\/a$)/i;
/** PostgreSQL reads it too. */
export const NEEDS_GUARD = new RegExp(
  [/^[=+\-@\t\r]/, GUARDED, ROUNDED_NUMBER, FORMULA_ERROR, PLACEHOLDER].map((it) => it.source).join('|'),
  'i',
);

/** Keeps text from being run as a formula by a spreadsheet, or taken for a damaged or empty cell by an import. */
export function guardText(text: string): string {
  return NEEDS_GUARD.test(text) ? `'${text}` : text;
}

/** Also undoes the two ways in which other systems protect leading zeros: `'00777` and `="00777"`. */
export function unguardText(text: string): string {
  return GUARDED.test(text) ? text.slice(1) : (/^="([^"]*)"$/.exec(text)?.[1] ?? text);
}
