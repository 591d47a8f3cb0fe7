// The reference model imports nothing from src/. It keeps everything in memory and stores no counter:
// what is held, committed or missing is added up from the orders whenever it is wanted.

export const DAY = 86_400_000;
export const TRANSIT = '(transit)';

export const newWorld = (now: number) => ({
  now,
  locations: {
    main: { code: 'main', timeZone: 'UTC', priority: 0, sellable: true },
    quarantine: { code: 'quarantine', timeZone: 'UTC', priority: 1000, sellable: false },
    [TRANSIT]: { code: TRANSIT, timeZone: 'UTC', priority: 1_000_001, sellable: false },
  } as Record<string, any>,
  clients: { shop: {}, app: {}, market: {} } as Record<string, any>,
  /** Of the step being taken. It has trespassed if it changed stock outside its locations. */
  sender: { client: undefined, scope: undefined, trespassed: false },
  items: {} as Record<string, any>,
  /** In order of first receipt. */
  lots: [] as any[],
  batches: [] as any[],
  /** One lot of one item at one location. */
  shelves: [] as any[],
  /** Oldest first. An order has a part for each stocked item of each line, and a part has takes from shelves. */
  orders: [] as any[],
  /** Deliveries and transfers, oldest first. */
  incoming: [] as any[],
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

export const ANY = { locations: null, minShelfLifeDays: 0, client: undefined };

export const total = (list: any[], of: (it: any) => number) => list.reduce((sum, it) => sum + of(it), 0);
export const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

export function addUp(lines): { sku: string; quantity: number }[] {
  const skus = [...new Set<string>(lines.map((line) => line.sku))];
  return skus.map((sku) => ({ sku, quantity: total(lines, (it) => (it.sku === sku ? it.quantity : 0)) }));
}

export const itemOf = (w: World, sku) => w.items[sku] ?? refuse('unknown_sku');
export const isOnSale = (w: World, sku) => w.items[sku].status === 'active';
export const isTracked = (w: World, sku) => w.items[sku].tracking !== 'none';
export const lotsOf = (w: World, sku) => w.lots.filter((lot) => lot.sku === sku && !lot.merged);
export const findLot = (w: World, sku, code) => lotsOf(w, sku).find((lot) => lot.code === code);
export const shelvesOf = (w: World, sku) => w.shelves.filter((shelf) => shelf.sku === sku);
export const placeOf = ({ sku, location, lot }) => ({ sku, location, lot: lot?.code ?? null });

export const sees = (w: World, { client }, code) => w.clients[client]?.locations?.includes(code) ?? true;
export const isApart = (w: World, code) => Boolean(w.locations[code].onlyWhenNamed);
export const mayUse = (w: World, terms, code) =>
  sees(w, terms, code) && (terms.locations ? terms.locations.includes(code) : !isApart(w, code));

export function mayName(w: World, code) {
  const { client, scope } = w.sender;
  return w.clients[client]?.locations ? sees(w, w.sender, code) : scope !== 'checkout' || !isApart(w, code);
}

/** One that the sender names. */
export function locationOf(w: World, code) {
  if (!w.locations[code]) refuse('unknown_location');
  if (code === TRANSIT) refuse('invalid_state');
  return mayName(w, code) ? w.locations[code] : refuse('forbidden');
}

export function lotNamed(w: World, sku, code) {
  if (!isTracked(w, sku)) return code ? refuse('lot_mismatch') : null;
  return code ? (findLot(w, sku, code) ?? refuse('unknown_lot')) : refuse('lot_required');
}

export function shelfAt(w: World, sku, location, lot) {
  const known = w.shelves.find((it) => it.sku === sku && it.location === location && it.lot === lot);
  if (!known) w.shelves.push({ sku, location, lot, onHand: 0, countedAt: null, moves: [] });
  return known ?? w.shelves.at(-1);
}

/** Changes the books alone. An `excused` change may be anywhere. */
export function correct(w: World, shelf, delta, excused = false) {
  shelf.onHand += delta;
  if (delta !== 0 && !excused && shelf.location !== TRANSIT && !sees(w, w.sender, shelf.location))
    w.sender.trespassed = true;
}

export function requireRoom(w: World, shelf, delta) {
  const serial = w.items[shelf.sku].tracking === 'serial';
  const inStock = total(w.shelves, (it) => (it.lot === shelf.lot ? it.onHand : 0));
  if (serial && delta > 0 && inStock + delta > 1) refuse('quantity_exceeded');
}

/** Goods physically come or go. */
export function carry(w: World, shelf, delta, excused = false, at = w.now) {
  requireRoom(w, shelf, delta);
  correct(w, shelf, delta, excused);
  shelf.moves.push({ at, delta });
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
  if (shelf.location === TRANSIT) return 'inTransit';
  if (!w.locations[shelf.location].sellable) return 'closed';
  return daysLeft(w, shelf) < days ? 'shortDated' : null;
}

export const daysNeeded = (w: World, sku, terms) =>
  Math.max(terms.minShelfLifeDays, w.items[sku].minShelfLifeDays);

/** Why an order on these terms may not be given units from the shelf. */
export const barOf = (w: World, shelf, terms) =>
  mayUse(w, terms, shelf.location) ? faultOf(w, shelf, daysNeeded(w, shelf.sku, terms)) : 'elsewhere';

export const byPriority = (w: World) => (a, b) =>
  w.locations[a].priority - w.locations[b].priority || compare(a, b);
export const byExpiry = (a, b) =>
  compare(a.lot?.expiresOn ?? 'never', b.lot?.expiresOn ?? 'never') ||
  compare(a.lot?.receipt, b.lot?.receipt);
export const byShelf = (w: World) => (a, b) => byPriority(w)(a.location, b.location) || byExpiry(a, b);
export const sortedTakes = (w: World, part) => part.takes.toSorted((a, b) => byShelf(w)(a.shelf, b.shelf));
export const routeOf = (w: World, terms) => terms.locations ?? Object.keys(w.locations).sort(byPriority(w));

export const isPaid = (order) => order.status === 'confirmed';
export const bySeniority = (a, b) => compare(isPaid(b), isPaid(a)) || a.age - b.age;
export const isOverdue = (w: World, order) => order.status === 'held' && order.expiresAt <= w.now;
export const partsOf = (w: World, sku) =>
  w.orders.flatMap((order) => order.parts).filter((it) => it.sku === sku);
export const inHand = (part) => total(part.takes, (take) => take.open);
export const toShip = (part) => inHand(part) + part.shortfall + part.backordered;
export const shippedOf = (part) => total(part.takes, (take) => take.shipped);
export const looseFirst = (parts) => parts.toSorted((a, b) => compare(a.kit, b.kit));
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
export const onHandOf = (shelves) => total(shelves, (shelf) => shelf.onHand);

export function takeOf(part, shelf) {
  const known = part.takes.find((take) => take.shelf === shelf);
  if (!known) part.takes.push({ shelf, open: 0, shipped: 0, returned: 0 });
  return known ?? part.takes.at(-1);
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
