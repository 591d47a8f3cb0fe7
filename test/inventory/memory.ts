// The only file here that knows how the engine sets the rules up and answers their reads.
import { placeOf } from '../../src/inventory/balances.js';
import { Books } from '../../src/inventory/books.js';
import { type Command, Created, decide } from '../../src/inventory/command.js';
import { isCorrection } from '../../src/inventory/commands/adjust.js';
import { lookAlikeKey } from '../../src/inventory/look-alike.js';
import { MISSING, Reader, type ReadKind } from '../../src/inventory/reader.js';
import type { Lot, Rename } from '../../src/inventory/records.js';
import { Refusal } from '../../src/refusal.js';

const START = Date.parse('2031-03-01T09:00:00Z');
const DAY = 86_400_000;

const LOCATIONS = [
  { code: 'main', priority: 0, sellable: true, timeZone: 'UTC' },
  { code: 'north', priority: 1, sellable: true, timeZone: 'UTC' },
  { code: 'closed', priority: 2, sellable: false, timeZone: 'UTC' },
  { code: 'quarantine', priority: 1000, sellable: false, timeZone: 'UTC' },
  { code: '(transit)', priority: 1001, sellable: false, timeZone: 'UTC' },
];

/** Nothing is stored: every record was made in these books. A kind not listed is answered with null. */
const NOTHING_STORED: Partial<Record<ReadKind, unknown>> = {
  overdue: { more: false },
  balances: Infinity,
  kitsUsing: [],
  queues: [],
  lots: [],
  bought: [],
  renames: [],
  serials: { serials: 0, onHand: 0, allocated: 0, withoutBatch: 0 },
  missingAround: [],
  incoming: { incoming: null, unlocked: [] },
  freeCodes: [1, 2, 3].map((generated) => ({ sku: `PRD-000${generated}`, generated })),
};

/** The rules with no database: one batch that never ends, in which time can pass. */
export class Memory {
  private ids = 0;
  /** The movements of earlier instants. */
  private readonly ledger = [];
  private readonly lots = new Set<Lot>();
  private readonly newId = () => `00000000-0000-7000-8000-${`${++this.ids}`.padStart(12, '0')}`;
  private readonly books = new Books(START, new Map(), this.newId, false);

  constructor() {
    // The rules ask the store for a lot's namesakes, of which only one is in `stock.lots`.
    this.books.storedLotsLike = ({ sku }, code) =>
      [...this.lots].filter((lot) => lot.sku === sku && lookAlikeKey(lot.code) === lookAlikeKey(code));
    this.wait(0);
  }

  /** The answer as a caller gets it, or a refusal, with the events and movements that came of it. */
  run(command: Command<unknown>, client: string, scope?: string) {
    const { events, movements, journal } = this.books;
    const [mark, told, moved] = [journal.mark, events.length, movements.length];
    const outcome = this.decide(command, client, scope);
    const answer = outcome instanceof Created ? outcome.result : outcome;
    const result = {
      answer: answer instanceof Refusal ? answer : JSON.parse(JSON.stringify(answer)),
      events: events.slice(told),
      movements: movements.slice(moved),
    };
    this.noteLots();
    for (const rename of this.books.renames.splice(0)) this.follow(rename);
    if (command.lane !== 'read') return result;
    journal.rollBackTo(mark);
    return { ...result, events: [], movements: [] };
  }

  wait(seconds: number) {
    this.moveTo(this.books.now + seconds * 1000, LOCATIONS);
  }

  /** As if a new batch began at `now`, with these locations and clients. */
  moveTo(now: number, locations: typeof LOCATIONS, clients = []) {
    for (const movement of this.books.movements.splice(0)) {
      this.ledger.push({ ...movement, at: this.books.now });
      // The rules ask for the past of a balance only if it is stored.
      Object.assign(movement.balance, { row: 'stored' });
    }
    const instant = Temporal.Instant.fromEpochMilliseconds(now);
    const ranked = locations
      .toSorted((a, b) => a.priority - b.priority || (a.code < b.code ? -1 : 1))
      .map(({ code, sellable, onlyWhenNamed, timeZone }, rank) => {
        const today = Date.parse(instant.toZonedDateTimeISO(timeZone).toPlainDate().toString()) / DAY;
        // Balances refer to these records, so they are changed in place.
        const location = this.books.locations.get(code) ?? {
          id: ++this.ids,
          code,
          transit: code === '(transit)',
        };
        return Object.assign(location, { rank, sellable, onlyWhenNamed, today });
      });
    Object.assign(this.books, {
      now,
      reader: new Reader(),
      clients: new Map(
        clients.map(({ name, locations, maxHoldSeconds = null }) => [
          name,
          { locations: locations ? new Set(locations) : null, maxHoldSeconds },
        ]),
      ),
      locations: new Map(ranked.map((it) => [it.code, it])),
      sellableLocations: ranked.filter((it) => it.sellable),
      generalLocations: ranked.filter((it) => it.sellable && !it.onlyWhenNamed),
    });
    for (const order of this.books.reservations.values())
      if (order) Object.assign(order, { allowed: this.books.settingsOf(order.client).locations });
    for (const stock of this.books.stocks.values())
      if (stock) Object.assign(stock, { current: false, hasOverdue: true });
  }

  private noteLots() {
    for (const stock of this.books.stocks.values()) {
      for (const lot of stock?.lots.values() ?? []) this.lots.add(lot);
      stock?.newLots.clear();
    }
  }

  /** Gives the records the names that the next batch would read them with. */
  private follow({ sku, oldName, newName }: Rename) {
    const { stocks, reservations } = this.books;
    if (sku !== null) {
      const { lots } = stocks.get(sku);
      lots.clear();
      for (const lot of this.lots) if (lot.sku === sku && !lot.merged) lots.set(lot.code, lot);
      return;
    }
    stocks.set(newName, stocks.get(oldName)).set(oldName, null);
    const records = new Set<any>([
      ...stocks.values(),
      ...reservations.values(),
      ...this.lots,
      ...stocks.get(newName).batches.values(),
    ]);
    for (const record of records) {
      for (const [field, value] of Object.entries(record ?? {})) {
        if (field === 'skus') record.skus = record.skus.map((it) => (it === oldName ? newName : it));
        else if (value === oldName && (field === 'sku' || field === 'kit')) record[field] = newName;
        else if (typeof value === 'object' && field !== 'lateShortages') records.add(value);
      }
    }
  }

  private decide(command: Command<unknown>, client: string, scope?: string) {
    const { reader, stocks, reservations } = this.books;
    for (let tries = 0; tries < 100; tries++) {
      try {
        return decide(this.books, command, client, scope);
      } catch (error) {
        if (error !== MISSING) throw error;
      }
      for (const sku of reader.wantedLocks.skus) if (!stocks.has(sku)) stocks.set(sku, null);
      for (const id of reader.wantedLocks.reservationIds)
        if (!reservations.has(id)) reservations.set(id, null);
      for (const { kind, ask } of reader.wanted.values())
        reader.reply(kind, ask as never, this.answer(kind, ask) as never);
    }
    throw new Error('the rules keep asking for more; give their read an answer in NOTHING_STORED');
  }

  private answer(kind: ReadKind, ask) {
    if (kind === 'shipments') {
      return this.ledger
        .filter((it) => it.reservationId === ask.id && /fulfilled/.test(it.kind))
        .map((it) => ({ ...it, ...placeOf(it.balance), units: -it.onHand }));
    }
    if (kind !== 'movedSince') return NOTHING_STORED[kind] ?? null;
    return this.ledger
      .filter(
        (it) =>
          it.balance.sku === ask.sku &&
          it.balance.location.code === ask.location &&
          (it.balance.lot?.number ?? 0) === ask.lot,
      )
      .filter((it) => (it.occurredAt ?? it.at) > ask.asOf && !isCorrection(it))
      .reduce((units, it) => units + it.onHand, 0);
  }
}
