import type { Schemas } from '../api/api';
import { TRANSIT } from '../api/lookups';
import { describe, type Pack } from '../scan/identify';
import { counts, misses, type Verdict } from '../scan/verdict';
import { wholeOrNull } from '../ui/fields';
import { number } from '../ui/format';

export type Shelf = Pick<Schemas['Balance'], 'location' | 'lot' | 'onHand'>;

/** Each figure remembers what was on hand when it was counted. */
export type Figures = Partial<Record<string, Figure>>;
type Figure = Shelf & { typed: string };

export const keyOf = ({ location, lot }: Omit<Shelf, 'onHand'>): string => JSON.stringify([location, lot]);

const listOf = (figures: Figures) => Object.values(figures).filter((figure) => figure !== undefined);

/** All of `everywhere` are listed, and so is a counted shelf that has been emptied since. */
export function shelvesOf(balances: Shelf[], everywhere: { code: string }[], figures: Figures): Shelf[] {
  const shelves = new Map<string, Shelf>();
  const empty = everywhere.map(({ code }) => ({ location: code, lot: null, onHand: 0 }));
  for (const shelf of [...empty, ...balances])
    if (shelf.location !== TRANSIT) shelves.set(keyOf(shelf), shelf);
  for (const figure of listOf(figures))
    if (!shelves.has(keyOf(figure))) shelves.set(keyOf(figure), { ...figure, onHand: 0 });
  return [...shelves.values()];
}

export function withFigure(figures: Figures, { location, lot, onHand }: Shelf, typed: string): Figures {
  return { ...figures, [keyOf({ location, lot })]: typed ? { location, lot, onHand, typed } : undefined };
}

/** The figures whose shelves have changed since they were counted. */
export const overtaken = (figures: Figures, shelves: Shelf[]): [Figure, Shelf][] =>
  shelves.flatMap((shelf) => {
    const figure = figures[keyOf(shelf)];
    return figure && figure.onHand !== shelf.onHand ? [[figure, shelf]] : [];
  });

export const linesOf = (sku: string, figures: Figures) =>
  listOf(figures).map(({ location, lot, onHand, typed }) => ({
    sku,
    location,
    lot,
    setTo: wholeOrNull(typed)!,
    expected: onHand,
  }));

/** Counts a scanned pack on its shelf at `here`. */
export function tally(
  figures: Figures,
  pack: Pack,
  { sku, shelves, here }: { sku: string; shelves: Shelf[]; here: string },
): [Figures, Verdict] {
  const refuse = (why: string): [Figures, Verdict] => [figures, misses(why)];
  const { lot, tracking, known } = pack;
  if (pack.sku !== sku) return refuse(`This count is of ${sku}, not of ${pack.sku}.`);
  if (!here) return refuse('Choose the location at which scans count, then scan it again.');
  if (tracking !== 'none' && lot === null) return refuse('This barcode has no lot. Scan or type the lot.');
  if (lot !== null && !known) return refuse(`${describe(pack)} is not on record. Receive it.`);

  const shelf = shelves.find((it) => it.location === here && it.lot === lot) ?? {
    location: here,
    lot,
    onHand: 0,
  };
  const figure = figures[keyOf(shelf)];
  const before = (figure?.onHand === shelf.onHand && wholeOrNull(figure.typed)) || 0;
  if (tracking === 'serial' && before > 0) return refuse(`${describe(pack)} is already counted.`);
  return [
    withFigure(figures, shelf, String(before + pack.quantity)),
    counts(
      `${describe(pack)}: ${number(before + pack.quantity)}`,
      shelf.onHand === 0 ? 'None is expected here.' : undefined,
    ),
  ];
}
