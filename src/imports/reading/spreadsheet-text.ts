// A leading apostrophe makes a spreadsheet keep a cell as text. The two functions here are inverses.

/** What Excel leaves of a long number, such as a barcode, once it has saved it as CSV. */
export const ROUNDED_NUMBER = /^\d[.,]\d+E\+\d\d$/;

const GUARDED = /^'+[=+\-@\t\r\d]/;

/** Keeps text that a spreadsheet would run as a formula from being run. */
export function guardText(text: string): string {
  return /^[=+\-@\t\r]/.test(text) || GUARDED.test(text) || ROUNDED_NUMBER.test(text) ? `'${text}` : text;
}

/** Also undoes the two ways in which other systems protect leading zeros: `'00777` and `="00777"`. */
export function unguardText(text: string): string {
  return GUARDED.test(text) ? text.slice(1) : (/^="([^"]*)"$/.exec(text)?.[1] ?? text);
}
