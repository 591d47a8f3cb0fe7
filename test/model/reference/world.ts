// The reference model imports nothing from src/. It keeps everything in memory and stores no counter:
// what is held, committed or missing is added up from the orders whenever it is wanted.

export const DAY = 86_400_000;

export const newWorld = (now: number) => ({
  now,
  locations: {
    main: { code: 'main', timeZone: 'UTC', priority: 0, sellable: true },
    quarantine: { code: 'quarantine', timeZone: 'UTC', priority: 1000, sellable: false },
  } as Record<string, any>,
  items: {} as Record<string, any>,
  /** In order of first receipt. */
  lots: [] as any[],
  /** One lot of one item at one location. */
  shelves: [] as any[],
  /** Oldest first. An order has a part for each stocked item of each line, and a part has takes from shelves. */
  orders: [] as any[],
  events: [] as any[],
});

export type World = ReturnType<typeof newWorld>;

export class Refused {
  constructor(
    readonly answer: object,
    readonly kept = false,
  ) {}
}

export function refuse(refused: string, facts = {}): never {
  throw new Refused({ refused, ...facts });
}

export const ANY = { locations: null, minShelfLifeDays: 0 };

export const total = (list: any[], of: (it: any) => number) => list.reduce((sum, it) => sum + of(it), 0);
export const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

export function addUp(lines): { sku: string; quantity: number }[] {
  const skus = [...new Set<string>(lines.map((line) => line.sku))];
  return skus.map((sku) => ({ sku, quantity: total(lines, (it) => (it.sku === sku ? it.quantity : 0)) }));
}

export const itemOf = (w: World, sku) => w.items[sku] ?? refuse('unknown_sku');
export const locationOf = (w: World, code) => w.locations[code] ?? refuse('unknown_location');
export const isTracked = (w: World, sku) => w.items[sku].tracking !== 'none';
export const findLot = (w: World, sku, code) => w.lots.find((lot) => lot.sku === sku && lot.code === code);
export const shelvesOf = (w: World, sku) => w.shelves.filter((shelf) => shelf.sku === sku);
export const placeOf = ({ sku, location, lot }) => ({ sku, location, lot: lot?.code ?? null });

export function lotNamed(w: World, sku, code) {
  if (!isTracked(w, sku)) return code ? refuse('lot_mismatch') : null;
  return code ? (findLot(w, sku, code) ?? refuse('unknown_lot')) : refuse('lot_required');
}

export function shelfAt(w: World, sku, location, lot) {
  const known = w.shelves.find((it) => it.sku === sku && it.location === location && it.lot === lot);
  if (!known) w.shelves.push({ sku, location, lot, onHand: 0, countedAt: null, moves: [] });
  return known ?? w.shelves.at(-1);
}

/** Goods physically come or go. */
export function carry(w: World, shelf, delta) {
  const serial = w.items[shelf.sku].tracking === 'serial';
  const inStock = total(w.shelves, (it) => (it.lot === shelf.lot ? it.onHand : 0));
  if (serial && delta > 0 && inStock + delta > 1) refuse('quantity_exceeded');
  shelf.onHand += delta;
  shelf.moves.push({ at: w.now, delta });
}

const localDates = new Map<string, number>();

export function daysLeft(w: World, { lot, location }) {
  if (!lot?.expiresOn) return Infinity;
  const { timeZone } = w.locations[location];
  const key = `${w.now} ${timeZone}`;
  if (!localDates.has(key))
    localDates.set(key, Date.parse(new Date(w.now).toLocaleDateString('sv', { timeZone })));
  return (Date.parse(lot.expiresOn) - localDates.get(key)) / DAY;
}

export function faultOf(w: World, shelf, days) {
  if (daysLeft(w, shelf) < 0) return 'expired';
  if (shelf.location === 'quarantine' || (shelf.lot?.status ?? 'active') !== 'active') return 'quarantined';
  if (!w.locations[shelf.location].sellable) return 'closed';
  return daysLeft(w, shelf) < days ? 'shortDated' : null;
}

/** Why an order on these terms may not be given units from the shelf. */
export function barOf(w: World, shelf, { locations, minShelfLifeDays }) {
  const days = Math.max(minShelfLifeDays, w.items[shelf.sku].minShelfLifeDays);
  return locations && !locations.includes(shelf.location) ? 'elsewhere' : faultOf(w, shelf, days);
}

export const byPriority = (w: World) => (a, b) =>
  w.locations[a].priority - w.locations[b].priority || compare(a, b);
export const byExpiry = (a, b) =>
  compare(a.lot?.expiresOn ?? 'never', b.lot?.expiresOn ?? 'never') ||
  compare(a.lot?.receipt, b.lot?.receipt);
export const byShelf = (w: World) => (a, b) => byPriority(w)(a.location, b.location) || byExpiry(a, b);
export const sortedTakes = (w: World, part) => part.takes.toSorted((a, b) => byShelf(w)(a.shelf, b.shelf));
export const routeOf = (w: World, terms) => terms.locations ?? Object.keys(w.locations).sort(byPriority(w));

export const isPaid = (order) => order.status === 'confirmed';
export const isOverdue = (w: World, order) => order.status === 'held' && order.expiresAt <= w.now;
export const partsOf = (w: World, sku) =>
  w.orders.flatMap((order) => order.parts).filter((it) => it.sku === sku);
export const inHand = (part) => total(part.takes, (take) => take.open);
export const toShip = (part) => inHand(part) + part.shortfall + part.backordered;
export const missing = (w: World, sku, kind) => total(partsOf(w, sku), (part) => part[kind]);

/** Each shelf of the item with what is set aside on it. */
export function tally(w: World, sku) {
  const rows = new Map<any, any>(shelvesOf(w, sku).map((shelf) => [shelf, { shelf, held: 0, committed: 0 }]));
  for (const { order, takes } of partsOf(w, sku)) {
    for (const take of takes) rows.get(take.shelf)[isPaid(order) ? 'committed' : 'held'] += take.open;
  }
  return [...rows.values()].map((row) => ({ ...row, free: row.shelf.onHand - row.held - row.committed }));
}

export const freeOn = (w: World, shelf) => tally(w, shelf.sku).find((row) => row.shelf === shelf).free;

/** The free units that an order may be given, in the order in which it gets them. */
export function supply(w: World, sku, terms, route = routeOf(w, terms)) {
  const rows = tally(w, sku).filter((row) => row.free > 0 && !barOf(w, row.shelf, terms));
  rows.sort((a, b) => byExpiry(a.shelf, b.shelf));
  return route.flatMap((code) => rows.filter((row) => row.shelf.location === code));
}

export const freeFor = (w: World, sku, terms, route?) =>
  total(supply(w, sku, terms, route), (row) => row.free);

export const available = (w: World, sku, terms) =>
  Math.max(0, Math.min(freeFor(w, sku, terms), freeFor(w, sku, ANY) - w.items[sku].safetyStock));

export const backorderRoom = (w: World, sku) =>
  Math.max(0, w.items[sku].backorderLimit - missing(w, sku, 'backordered'));

export const onHandOf = (shelves) => total(shelves, (shelf) => shelf.onHand);

export function unavailable(w: World, sku, terms) {
  const rows = tally(w, sku).filter((row) => barOf(w, row.shelf, terms) !== 'elsewhere');
  const barred = (reason) => total(rows, (row) => (barOf(w, row.shelf, terms) === reason ? row.free : 0));
  return {
    held: total(rows, (row) => row.held),
    committed: total(rows, (row) => row.committed),
    expired: barred('expired'),
    shortDated: barred('shortDated'),
    quarantined: barred('quarantined'),
    closed: barred('closed'),
    elsewhere: onHandOf(shelvesOf(w, sku)) - onHandOf(rows.map((row) => row.shelf)),
    safetyStock: barred(null) - available(w, sku, terms),
  };
}

/** A request that names a place or a lot is told the figures of those `shelves`, and that the rest is elsewhere. */
export function refuseShortAt(
  w: World,
  shelves,
  { sku, location, lot, ...figures },
  inTheWay = ['held', 'committed'],
): never {
  const rows = tally(w, sku).filter((row) => shelves.includes(row.shelf));
  const causes = {
    held: 0,
    committed: 0,
    expired: 0,
    shortDated: 0,
    quarantined: 0,
    closed: 0,
    safetyStock: 0,
  };
  for (const counter of inTheWay) causes[counter] = total(rows, (row) => row[counter]);
  const elsewhere = onHandOf(shelvesOf(w, sku)) - onHandOf(shelves);
  const place = { sku, ...(location && { location }), ...(lot && { lot }) };
  refuse('insufficient_stock', {
    shortages: [{ ...place, ...figures, unavailable: { ...causes, elsewhere } }],
  });
}

export function takeOf(part, shelf) {
  const known = part.takes.find((take) => take.shelf === shelf);
  if (!known) part.takes.push({ shelf, open: 0, shipped: 0, returned: 0 });
  return known ?? part.takes.at(-1);
}

/** Sets aside up to `units` for the part. Returns how many. */
export function give(w: World, part, units, route?) {
  let given = 0;
  for (const { shelf, free } of supply(w, part.sku, part.order, route)) {
    const quantity = Math.min(free, units - given);
    if (quantity > 0) takeOf(part, shelf).open += quantity;
    given += quantity;
  }
  return given;
}

/** Takes `units` off the counters, each given as an object and its field, in turn. */
export function deduct(units, counters) {
  for (const [owner, field] of counters) {
    const quantity = Math.min(units, owner[field]);
    owner[field] -= quantity;
    units -= quantity;
  }
}

export const missingCounters = (part) => [
  [part, 'shortfall'],
  [part, 'backordered'],
];
export const takeCounters = (w: World, part) =>
  sortedTakes(w, part)
    .reverse()
    .map((take) => [take, 'open']);
export const letGo = (w: World, part, units = Infinity) =>
  deduct(units, [...missingCounters(part), ...takeCounters(w, part)]);

export const emit = (w: World, type, data) => w.events.push({ type, data });
export const tell = (w: World, what, { id, status, version }, lines) =>
  emit(w, `reservation.${what}`, { id, status, version, lines });
