import { lotCodeOf } from '../../inventory/balances.js';
import { isPaid, missingOf } from '../../inventory/claims.js';
import type {
  Allocation,
  Balance,
  Claim,
  DomainEvent,
  Item,
  Lot,
  Movement,
  Reservation,
} from '../../inventory/records.js';
import type { Remembered } from '../idempotency.js';
import { arrayOf, type ArrayType, type Scalar } from './arrays.js';
import { dateFrom, instantFrom } from './rows.js';

/** One table's share of a batch's write. */
export interface Part<T> {
  columns: [name: string, type: ArrayType, of: (record: T, index: number) => Scalar][];
  /** `source` is the table `u` of those columns. */
  sql(source: string): string;
}

/** How a column is sent, and the SQL that turns it into the column's own type. */
type Column<T> = [ArrayType, Part<T>['columns'][number][2], cast?: (value: string) => string];
type Columns<T> = Record<string, Column<T>>;

const NOW = instantFrom('$1::float8');

const sent = <T>(columns: Columns<T>): Part<T>['columns'] =>
  Object.entries(columns).map(([name, [type, of]]) => [name, type, of]);

const valuesOf = <T>(columns: Columns<T>, constants: Record<string, string>): [string, string][] => [
  ...Object.entries(columns).map(([name, [, , cast]]): [string, string] => [
    name,
    cast?.(`u.${name}`) ?? `u.${name}`,
  ]),
  ...Object.entries(constants),
];

function insert<T>(table: string, columns: Columns<T>, constants: Record<string, string> = {}): Part<T> {
  const values = valuesOf(columns, constants);
  const [names, expressions] = [values.map(([name]) => name), values.map(([, value]) => value)];
  return {
    columns: sent(columns),
    sql: (source) =>
      `INSERT INTO stockhold.${table} (${names.join(', ')}) SELECT ${expressions.join(', ')} FROM ${source}`,
  };
}

function update<T extends { row: string | null }>(table: string, columns: Columns<T>): Part<T> {
  const assignments = valuesOf(columns, {}).map(([name, value]) => `${name} = ${value}`);
  return {
    columns: sent<T>({ row: ['lines', (record) => record.row], ...columns }),
    sql: (source) =>
      `UPDATE stockhold.${table} t SET ${assignments.join(', ')} FROM ${source} WHERE t.ctid = u.row::tid`,
  };
}

const text = <T>(of: (record: T) => string | null): Column<T> => ['text', of];
/** Text that is never null and holds no line break. */
const name = <T>(of: (record: T) => string): Column<T> => ['lines', of, (value) => `coalesce(${value}, '')`];
const uuid = <T>(of: (record: T) => string | null): Column<T> => ['lines', of, (value) => `${value}::uuid`];
const units = <T>(of: (record: T) => number | null): Column<T> => ['bigint', of];
const instant = <T>(of: (record: T) => number | null): Column<T> => ['float8', of, instantFrom];
const day = <T>(of: (record: T) => number | null): Column<T> => ['integer', of, dateFrom];
const json = <T>(of: (record: T) => object | null, type = 'json'): Column<T> => [
  'lines',
  (record) => {
    const value = of(record);
    return value && JSON.stringify(value);
  },
  (value) => `${value}::${type}`,
];

const item: Columns<Item> = {
  name: text((it) => it.name),
  search: text((it) => `${it.sku}\n${it.name ?? ''}\n${it.gtin ?? ''}`.toLowerCase()),
  tracking: text((it) => it.tracking),
  gtin: text((it) => it.gtin),
  min_shelf_life_days: units((it) => it.minShelfLifeDays),
  safety_stock: units((it) => it.safetyStock),
  low_stock_threshold: units((it) => it.lowStockThreshold),
  backorder_limit: units((it) => it.backorderLimit),
  max_per_reservation: units((it) => it.maxPerReservation),
  components: json((it) => it.components, 'jsonb'),
  shortfall: units((it) => it.shortfall),
  backordered: units((it) => it.backordered),
  level: text((it) => it.level),
  lease: json((it) => it.lease, 'jsonb'),
  lot_count: units((it) => it.lotCount),
};
export const NEW_ITEMS = insert<Item>('items', {
  sku: text((it) => it.sku),
  generated: units((it) => it.generated),
  ...item,
});
export const ITEMS = update('items', item);

const lot: Columns<Lot> = {
  expires_on: day((it) => it.expiresOn),
  status: text((it) => it.status),
  note: text((it) => it.note),
  notice: text((it) => it.notice),
};
export const NEW_LOTS = insert<Lot>('lots', {
  sku: text((it) => it.sku),
  code: text((it) => it.code),
  receipt: units((it) => it.receipt),
  ...lot,
});
export const LOTS = update('lots', lot);

const place = <T>(of: (record: T) => Balance): Columns<T> => ({
  sku: name((it) => of(it).sku),
  location: name((it) => of(it).location.code),
  lot: name((it) => lotCodeOf(of(it)) ?? ''),
});
const balance: Columns<Balance> = {
  counted_at: instant((it) => it.countedAt),
  moved_at: instant((it) => it.movedAt),
  expires_on: day((it) => it.lot?.expiresOn ?? null),
};
export const NEW_BALANCES = insert<Balance>('balances', {
  ...place((it: Balance) => it),
  on_hand: units((it) => it.onHand),
  held: units((it) => it.held),
  committed: units((it) => it.committed),
  receipt: units((it) => it.lot?.receipt ?? 0),
  ...balance,
});
// As deltas, so that the table's CHECK is a guard of its own and does not repeat what the rules believed.
export const BALANCES = update<Balance>('balances', {
  on_hand: ['bigint', (it) => it.onHand - it.stored.onHand, (delta) => `t.on_hand + ${delta}`],
  held: ['bigint', (it) => it.held - it.stored.held, (delta) => `t.held + ${delta}`],
  committed: ['bigint', (it) => it.committed - it.stored.committed, (delta) => `t.committed + ${delta}`],
  ...balance,
});

const reservation: Columns<Reservation> = {
  status: text((it) => it.status),
  version: units((it) => it.version),
  late: ['boolean', (it) => it.late],
  expires_at: instant((it) => it.expiresAt),
  lines: json((it) => it.lines),
  skus: ['lines', (it) => arrayOf(it.skus), (value) => `${value}::text[]`],
  late_shortages: json((it) => it.lateShortages),
};
export const NEW_RESERVATIONS = insert<Reservation>(
  'reservations',
  {
    id: uuid((it) => it.id),
    client: text((it) => it.client),
    reference: text((it) => it.reference),
    locations: json((it) => it.locations),
    min_shelf_life_days: units((it) => it.minShelfLifeDays),
    metadata: json((it) => it.metadata),
    ...reservation,
  },
  { created_at: NOW },
);
export const RESERVATIONS = update('reservations', reservation);

const openUntil = ({ order }: Claim, open: number) =>
  open === 0 ? null : isPaid(order) ? Infinity : order.expiresAt;
const owner = <T>(of: (record: T) => Claim): Columns<T> => ({
  reservation_id: uuid((it) => of(it).order.id),
  kit: text((it) => of(it).kit),
});
const allocation: Columns<Allocation> = {
  quantity: units((it) => it.quantity),
  fulfilled: units((it) => it.fulfilled),
  returned: units((it) => it.returned),
  open_until: instant((it) => openUntil(it.claim, it.quantity)),
};
export const NEW_ALLOCATIONS = insert<Allocation>(
  'allocations',
  { ...owner((it: Allocation) => it.claim), ...place((it: Allocation) => it.balance), ...allocation },
  { shortfall: '0', backordered: '0' },
);
export const ALLOCATIONS = update('allocations', allocation);

const missing: Columns<Claim> = {
  shortfall: units((it) => it.shortfall),
  backordered: units((it) => it.backordered),
  open_until: instant((it) => openUntil(it, missingOf(it))),
};
export const NEW_CLAIMS = insert<Claim>(
  'allocations',
  { ...owner((it: Claim) => it), sku: text((it) => it.sku), ...missing },
  { location: "''", lot: "''", quantity: '0', fulfilled: '0', returned: '0' },
);
export const CLAIMS = update('allocations', missing);

export const MOVEMENTS = insert<Movement>(
  'movements',
  {
    ...place((it: Movement) => it.balance),
    kind: name((it) => it.kind),
    on_hand: units((it) => it.onHand),
    held: units((it) => it.held),
    committed: units((it) => it.committed),
    reservation_id: uuid((it) => it.reservationId),
    client: text((it) => it.client),
    cause: json((it) => it.cause),
  },
  { at: NOW },
);

export const IDEMPOTENCY = insert<Remembered>(
  'idempotency',
  {
    key: text((it) => it.key),
    client: text((it) => it.client),
    fingerprint: name((it) => it.fingerprint),
    created: ['boolean', (it) => it.created],
    body: ['lines', (it) => it.body],
  },
  { created_at: NOW },
);

export const EVENTS = insert<DomainEvent>(
  'events',
  {
    id: ['bigint', (_event, index) => index + 1, (rank) => `(SELECT base FROM counter) + ${rank}`],
    type: text((it) => it.type),
    data: json((it) => it.data),
  },
  { created_at: NOW },
);
