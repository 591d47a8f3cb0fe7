import type { Reservation, Schemas } from '../api/api';

export type Units = Omit<Schemas['Allocation'], 'fulfilled' | 'returned'>;

export const keyOfUnits = ({ sku, location, lot }: Units): string => JSON.stringify([location, sku, lot]);

/** One entry for each key that has units. An item may be in an order both loose and in a kit. */
function merged(reservations: Reservation[], unitsOf: (allocation: Schemas['Allocation']) => Units): Units[] {
  const totals = new Map<string, Units>();
  for (const units of reservations.flatMap(({ lines }) =>
    lines.flatMap((line) => line.allocations.map(unitsOf)),
  )) {
    const key = keyOfUnits(units);
    if (units.quantity > 0)
      totals.set(key, { ...units, quantity: units.quantity + (totals.get(key)?.quantity ?? 0) });
  }
  return [...totals.keys()].sort().map((key) => totals.get(key)!);
}

const totalled =
  (quantityOf: (allocation: Schemas['Allocation']) => number) =>
  (reservations: Reservation[], location?: string): Units[] =>
    merged(reservations, (it) => ({ ...it, quantity: quantityOf(it) })).filter(
      (it) => location === undefined || it.location === location,
    );

/** What is set aside and has not shipped, by location and SKU. */
export const toPick = totalled((it) => it.quantity - it.fulfilled);
export const shippedFrom = totalled((it) => it.fulfilled);
/** The two together, which shipping does not change. */
export const wholePick = totalled((it) => it.quantity);

/** What has shipped and not come back. A return does not name where it shipped from. */
export const toReturn = (reservation: Reservation): Units[] =>
  merged([reservation], (it) => ({ ...it, location: '', quantity: it.fulfilled - it.returned }));

/** What has shipped and not come back, by where it left. */
export const stillOut = totalled((it) => it.fulfilled - it.returned);
