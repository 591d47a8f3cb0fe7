import { gtinsOf } from '../../inventory/barcodes.js';
import { isPaid, missingOf } from '../../inventory/claims.js';
import { dueOf } from '../../inventory/due.js';
import { lookAlikeKey } from '../../inventory/look-alike.js';
import type {
  Allocation,
  Balance,
  Cause,
  Claim,
  Counters,
  DomainEvent,
  Incoming,
  IncomingLine,
  Item,
  Lot,
  Movement,
  Rename,
  Reservation,
  ReservationLine,
  SerialBatch,
} from '../../inventory/records.js';
import {
  AllocationEntity,
  BalanceEntity,
  CauseEntity,
  EventEntity,
  IdempotencyEntity,
  IncomingEntity,
  IncomingLineEntity,
  ItemEntity,
  LotEntity,
  LotTotalEntity,
  MovementEntity,
  RenameEntity,
  ReservationEntity,
  SerialBatchEntity,
  type StoredLine,
} from '../entities.js';
import type { Remembered } from '../idempotency.js';
import { ADD_TO_TOTAL, type TotalChange } from '../lot-totals.js';
import { insert, type Part, type Sources, update } from './part.js';
import type { RowContext } from './row-context.js';
import { instantFrom } from './rows.js';

const NOW = instantFrom('$1::float8');

const itemId = ({ sku }: { sku: string }, context: RowContext) => context.itemId(sku);
const clientId = ({ client }: { client: string }, context: RowContext) => context.clientId(client);

const placeOf = <T>(of: (record: T) => Balance) => ({
  itemId: (it: T, context: RowContext) => itemId(of(it), context),
  locationId: (it: T) => of(it).location.id,
  lotNumber: (it: T) => of(it).lot?.number ?? 0,
});

const nullIfNought = <T>(of: (record: T) => number) => ({ of, sql: (sent: string) => `nullif(${sent}, 0)` });

const item: Sources<ItemEntity, Item> = {
  search: (it) => `${it.sku} ${it.name ?? ''} ${gtinsOf(it).join(' ')}`.toLowerCase().replaceAll('\n', ' '),
  components: (it, context) => it.components && context.recipe(it.components),
};
export const NEW_ITEMS = insert(ItemEntity, item);
export const ITEMS = update(ItemEntity, item);

const lot: Sources<LotEntity, Lot> = { itemId, lookAlikeKey: (it) => lookAlikeKey(it.code) };
export const NEW_LOTS = insert(LotEntity, lot);
export const LOTS = update(LotEntity, lot);

const serialBatch: Sources<SerialBatchEntity, SerialBatch> = {
  itemId,
  lookAlikeKey: (it) => lookAlikeKey(it.code),
};
export const NEW_SERIAL_BATCHES = insert(SerialBatchEntity, serialBatch);
export const SERIAL_BATCHES = update(SerialBatchEntity, serialBatch);

const balance: Sources<BalanceEntity, Balance> = {
  ...placeOf((it: Balance) => it),
  expiresOn: (it) => it.lot?.expiresOn,
  withdrawn: (it) => it.lot !== null && it.lot.status !== 'active',
};
/** As a delta, so that the table's CHECK is a guard of its own and does not repeat what the rules believed. */
const delta = (counter: keyof Counters, column: string) => ({
  of: (it: Balance) => it[counter] - it.stored[counter],
  sql: (sent: string) => `t.${column} + ${sent}`,
});
const ifChanged = (instant: 'countedAt' | 'movedAt', column: string) => ({
  of: (it: Balance) => (it[instant] === it.stored[instant] ? null : it[instant]),
  sql: (sent: string) => `coalesce(${sent}, t.${column})`,
});
export const NEW_BALANCES = insert(BalanceEntity, balance);
export const BALANCES = update<BalanceEntity, Balance>(BalanceEntity, {
  ...balance,
  onHand: delta('onHand', 'on_hand'),
  held: delta('held', 'held'),
  committed: delta('committed', 'committed'),
  countedAt: ifChanged('countedAt', 'counted_at'),
  movedAt: ifChanged('movedAt', 'moved_at'),
});

const totals = insert<LotTotalEntity, TotalChange>(LotTotalEntity, { itemId });
export const LOT_TOTALS: Part<TotalChange> = {
  ...totals,
  sql: (source) => `${totals.sql(source)} ${ADD_TO_TOTAL}`,
};

function storedLine(
  { sku, quantity, released, requested, components }: ReservationLine,
  context: RowContext,
): StoredLine {
  const id = context.itemId(sku);
  if (components) return [id, quantity, released, requested ?? null, context.recipe(components)];
  if (requested !== undefined) return [id, quantity, released, requested];
  return released > 0 ? [id, quantity, released] : [id, quantity];
}

const reservation: Sources<ReservationEntity, Reservation> = {
  clientId,
  locationIds: (it, { books }) => it.locations?.map((code) => books.locations.get(code)!.id),
  itemIds: (it, context) => it.skus.map((sku) => context.itemId(sku)),
  lines: (it, context) => it.lines.map((line) => storedLine(line, context)),
};
export const NEW_RESERVATIONS = insert(ReservationEntity, reservation);
export const RESERVATIONS = update(ReservationEntity, reservation);

const claimed = <T>(of: (record: T) => Claim, open: (record: T) => number) => ({
  reservationId: (it: T) => of(it).order.id,
  kitId: (it: T, context: RowContext) => context.kitId(of(it)),
  openUntil: (it: T) =>
    open(it) === 0 ? -Infinity : isPaid(of(it).order) ? Infinity : of(it).order.expiresAt,
});

const allocation: Sources<AllocationEntity, Allocation> = {
  ...claimed<Allocation>(
    (it) => it.claim,
    (it) => it.quantity,
  ),
  ...placeOf((it: Allocation) => it.balance),
  listed: (it, context) => context.lists(it),
  quantity: nullIfNought((it) => it.quantity),
  fulfilled: nullIfNought((it) => it.fulfilled),
  returned: nullIfNought((it) => it.returned),
  shortfall: 'NULL',
  backordered: 'NULL',
  queue: 'NULL',
};
export const NEW_ALLOCATIONS = insert(AllocationEntity, allocation);
export const ALLOCATIONS = update(AllocationEntity, allocation);

const missing: Sources<AllocationEntity, Claim> = {
  ...claimed<Claim>((it) => it, missingOf),
  itemId,
  locationId: '0',
  lotNumber: '0',
  listed: 'false',
  quantity: 'NULL',
  fulfilled: 'NULL',
  returned: 'NULL',
  shortfall: nullIfNought((it) => it.shortfall),
  backordered: nullIfNought((it) => it.backordered),
  queue: {
    of: ({ order, shortfall }) =>
      JSON.stringify([order.client, order.locations, order.minShelfLifeDays, shortfall > 0]),
    as: 'lines',
    sql: (sent) => `hashtextextended(${sent}, 0)`,
  },
};
export const NEW_CLAIMS = insert(AllocationEntity, missing);
export const CLAIMS = update(AllocationEntity, missing);

const incoming: Sources<IncomingEntity, Incoming> = {
  clientId,
  fromId: (it) => it.from?.id,
  toId: (it) => it.to.id,
};
export const NEW_INCOMING = insert(IncomingEntity, incoming);
export const INCOMING = update(IncomingEntity, incoming);

const line: Sources<IncomingLineEntity, IncomingLine> = {
  incomingId: (it) => it.incoming.id,
  itemId,
  due: dueOf,
};
export const NEW_INCOMING_LINES = insert(IncomingLineEntity, line);
export const INCOMING_LINES = update(IncomingLineEntity, line);

export const CAUSES = insert<CauseEntity, Cause>(CauseEntity, {
  id: (it, context) => context.causeIds.get(it),
  sourceId: (it) => it.id,
});

const movementId = (offset: string) => `(SELECT ids FROM numbered)[u.rank + ${offset}]`;
export const MOVEMENTS: Part<Movement> = {
  ...insert<MovementEntity, Movement>(MovementEntity, {
    ...placeOf((it: Movement) => it.balance),
    id: movementId('0'),
    runEnd: { of: (_it, context, index) => context.runs[index], sql: movementId, as: 'integer' },
    at: NOW,
    onHand: nullIfNought((it) => it.onHand),
    held: nullIfNought((it) => it.held),
    committed: nullIfNought((it) => it.committed),
    causeId: (it, context) => it.cause && context.causeIds.get(it.cause),
    clientId,
  }),
  prelude: (size) => `numbered AS MATERIALIZED (
    SELECT ARRAY(SELECT nextval('stockhold.movement_ids') FROM generate_series(1, ${size})) AS ids)`,
};

export const RENAMES = insert<RenameEntity, Rename>(RenameEntity, { at: NOW });

export const IDEMPOTENCY = insert<IdempotencyEntity, Remembered>(IdempotencyEntity, {
  clientId,
  body: { of: (it) => it.body, as: 'packed' },
  createdAt: NOW,
});

export const EVENTS: Part<DomainEvent> = {
  ...insert<EventEntity, DomainEvent>(EventEntity, {
    id: '(SELECT base FROM counter) + u.rank',
    body: { of: (it) => JSON.stringify(it.data), as: 'packed' },
    createdAt: NOW,
  }),
  prelude: (size) => `counter AS (UPDATE stockhold.event_counter SET last_id = last_id + ${size}
    WHERE singleton RETURNING last_id - ${size} AS base)`,
};
