// The only file here that knows how the engine sets the rules up and answers their reads.
import { placeOf } from '../../src/inventory/balances.js';
import { Books } from '../../src/inventory/books.js';
import { type Command, Created, decide } from '../../src/inventory/command.js';
import { isCorrection } from '../../src/inventory/commands/adjust.js';
import { MISSING, Reader, type ReadKind } from '../../src/inventory/reader.js';
import { Refusal } from '../../src/refusal.js';

const START = Date.parse('2031-03-01T09:00:00Z');
const DAY = 86_400_000;

const LOCATIONS = [
  { code: 'main', priority: 0, sellable: true, timeZone: 'UTC' },
  { code: 'north', priority: 1, sellable: true, timeZone: 'UTC' },
  { code: 'closed', priority: 2, sellable: false, timeZone: 'UTC' },
  { code: 'quarantine', priority: 1000, sellable: false, timeZone: 'UTC' },
];

const TRANSIT = { code: '(transit)', priority: Infinity, sellable: false, timeZone: 'UTC' };

/** Nothing is stored: every record was made in these books. A kind not listed is answered with null. */
const NOTHING_STORED: Partial<Record<ReadKind, unknown>> = {
  overdue: { more: false },
  balances: Infinity,
  kitsUsing: [],
  queues: [],
  lots: [],
  bought: [],
  renames: [],
  queue: [],
  incoming: { incoming: null, unlocked: [] },
  freeCodes: [1, 2, 3].map((generated) => ({ sku: `PRD-000${generated}`, generated })),
};

/** The rules with no database: one batch that never ends, in which time can pass. */
export class Memory {
  private ids = 0;
  /** The movements of earlier instants. */
  private readonly ledger = [];
  private readonly newId = () => `00000000-0000-7000-8000-${`${++this.ids}`.padStart(12, '0')}`;
  private readonly books = new Books(START, new Map(), this.newId, false);

  constructor() {
    this.wait(0);
  }

  /** The answer as a caller gets it, or a refusal, with the events and movements that came of it. */
  run(command: Command<unknown>, client: string) {
    const { events, movements, journal } = this.books;
    const [mark, told, moved] = [journal.mark, events.length, movements.length];
    const outcome = this.decide(command, client);
    const answer = outcome instanceof Created ? outcome.result : outcome;
    const result = {
      answer: answer instanceof Refusal ? answer : JSON.parse(JSON.stringify(answer)),
      events: events.slice(told),
      movements: movements.slice(moved),
    };
    if (command.lane !== 'read') return result;
    journal.rollBackTo(mark);
    return { ...result, events: [], movements: [] };
  }

  wait(seconds: number) {
    this.moveTo(this.books.now + seconds * 1000, LOCATIONS);
  }

  /** As if a new batch began at `now`, with these locations. */
  moveTo(now: number, locations: typeof LOCATIONS) {
    for (const movement of this.books.movements.splice(0)) {
      this.ledger.push({ ...movement, ...placeOf(movement.balance), at: this.books.now });
      // The rules ask for the past of a balance only if it is stored.
      Object.assign(movement.balance, { row: 'stored' });
    }
    const instant = Temporal.Instant.fromEpochMilliseconds(now);
    const ranked = [...locations, TRANSIT]
      .toSorted((a, b) => a.priority - b.priority || (a.code < b.code ? -1 : 1))
      .map(({ code, sellable, onlyWhenNamed, timeZone }, rank) => {
        const today = Date.parse(instant.toZonedDateTimeISO(timeZone).toPlainDate().toString()) / DAY;
        // Balances refer to these records, so they are changed in place.
        const location = this.books.locations.get(code) ?? {
          id: ++this.ids,
          code,
          transit: code === TRANSIT.code,
        };
        return Object.assign(location, { rank, sellable, onlyWhenNamed, today });
      });
    Object.assign(this.books, {
      now,
      reader: new Reader(),
      locations: new Map(ranked.map((it) => [it.code, it])),
      sellableLocations: ranked.filter((it) => it.sellable),
      generalLocations: ranked.filter((it) => it.sellable && !it.onlyWhenNamed),
    });
    for (const stock of this.books.stocks.values())
      if (stock) Object.assign(stock, { current: false, hasOverdue: true });
  }

  private decide(command: Command<unknown>, client: string) {
    const { reader, stocks, reservations } = this.books;
    for (let tries = 0; tries < 100; tries++) {
      try {
        return decide(this.books, command, client);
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
          it.sku === ask.sku && it.location === ask.location && (it.balance.lot?.number ?? 0) === ask.lot,
      )
      .filter((it) => (it.occurredAt ?? it.at) > ask.asOf && !isCorrection(it))
      .reduce((units, it) => units + it.onHand, 0);
  }
}
