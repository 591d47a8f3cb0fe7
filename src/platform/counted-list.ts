// Names with a quantity each, in one cell: `MUG x 2; "SALT; FINE" x 1`. The two functions here are inverses.

export type Counted = [name: string, quantity: number];

export const writeCounted = (list: Counted[]): string =>
  list
    .map(([name, quantity]) => `${/[;"]/.test(name) ? JSON.stringify(name) : name} x ${quantity}`)
    .join('; ');

const ENTRY = /(?=\S)(?:"(?:[^"\\]|\\.)*")?[^;\n]*/g;
/** The sign stands apart, since `BOX4x6` is a name. */
const QUANTITY = / [x×*] ?(\d+)$/i;

/** A name with no quantity has 1. */
export function readCounted(text: string): Counted[] {
  return (text.match(ENTRY) ?? []).filter(Boolean).map((entry) => {
    const found = QUANTITY.exec(entry.trimEnd());
    const name = entry.slice(0, found?.index).trim();
    return [/^".*"$/.test(name) ? name.slice(1, -1).replace(/\\(.)/g, '$1') : name, Number(found?.[1] ?? 1)];
  });
}
