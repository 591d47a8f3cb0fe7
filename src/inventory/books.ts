import { LIMITS } from '../limits.js';
import { Journal } from './journal.js';
import { lookAlikeKey } from './look-alike.js';
import { gather, Reader } from './reader.js';
import type {
  Client,
  DomainEvent,
  EventType,
  Incoming,
  Item,
  Location,
  Lot,
  Movement,
  Rename,
  Reservation,
} from './records.js';
import { quoted, Refusal } from '../refusal.js';
import type { Stock } from './stock.js';

/** The ledger's name for what time and sweeps do. No client may have it. */
export const SYSTEM = 'system';

const UNRESTRICTED: Client = { locations: null, maxHoldSeconds: null };

export const transitLocation = (code: string): Refusal =>
  new Refusal(
    'invalid_state',
    `${quoted(code)} is where transfers are on their way; receive or cancel them.`,
    {
      location: code,
    },
  );

export const unknownLocation = (code: string): Refusal =>
  new Refusal('unknown_location', `No location has the code ${quoted(code)}.`, { location: code });

/** The state that one batch decides against, and the changes that it has decided on. */
export class Books {
  readonly journal = new Journal();
  readonly reader = new Reader();
  /** Null: looked for, and there is no such item or reservation. */
  readonly stocks = new Map<string, Stock | null>();
  readonly reservations = new Map<string, Reservation | null>();
  /** Deliveries and transfers made in this batch. */
  readonly incoming = new Map<string, Incoming>();
  /** References taken in this batch. */
  readonly references = new Map<string, Reservation>();
  /** Barcodes taken in this batch, as 14 digits. */
  readonly barcodes = new Map<string, Item>();
  readonly movements: Movement[] = [];
  readonly renames: Rename[] = [];
  readonly events: DomainEvent[] = [];
  readonly sellableLocations: Location[];
  /** Those that serve an order which names none. */
  readonly generalLocations: Location[];
  /** Who sent the command being decided. */
  client = SYSTEM;
  /** That of their key, if they have one. */
  scope: string | undefined;
  /** The items that it can read or change. */
  involved: readonly Stock[] = [];
  /** How many more orders it may move or cover. The rest are left to later steps. */
  room: number = LIMITS.ordersSettled;

  constructor(
    readonly now: number,
    /** In order of priority. */
    readonly locations: Map<string, Location>,
    /** Makes ids that sort by age. */
    readonly newId: () => string,
    /** Nothing is locked and nothing will be written. */
    readonly readOnly: boolean,
    private readonly clients: ReadonlyMap<string, Client> = new Map(),
  ) {
    this.sellableLocations = [...locations.values()].filter((location) => location.sellable);
    this.generalLocations = this.sellableLocations.filter((location) => !location.onlyWhenNamed);
  }

  get transit(): Location {
    return this.locations.values().find((location) => location.transit)!;
  }

  settingsOf(client: string): Client {
    return this.clients.get(client) ?? UNRESTRICTED;
  }

  hasClient(name: string): boolean {
    return name !== SYSTEM && this.clients.has(name);
  }

  findStock(sku: string): Stock | null {
    const stock = this.stocks.get(sku);
    return stock === undefined ? this.reader.lock('skus', sku) : stock;
  }

  /** For an item that a stored record names. Items are never deleted. */
  stock(sku: string): Stock {
    const stock = this.findStock(sku);
    if (!stock) throw new Error(`item ${quoted(sku)} is referred to but does not exist`);
    return stock;
  }

  namedStock(sku: string): Stock | Refusal {
    return this.findStock(sku) ?? new Refusal('unknown_sku', `No item has the SKU ${quoted(sku)}.`, { sku });
  }

  /** One that the sender names, and may. */
  namedLocation(code: string): Location | Refusal {
    const location = this.locations.get(code);
    if (!location) return unknownLocation(code);
    if (location.transit) return transitLocation(code);
    return this.mayName(location) ? location : this.notTheirs(code);
  }

  mayName({ code, onlyWhenNamed }: Location): boolean {
    return this.settingsOf(this.client).locations?.has(code) ?? !(onlyWhenNamed && this.scope === 'checkout');
  }

  notTheirs(code: string): Refusal {
    const detail = `${quoted(code)} is not among the locations of the client ${quoted(this.client)}.`;
    return new Refusal('forbidden', detail, { location: code });
  }

  findReservation(id: string): Reservation | null {
    const reservation = this.reservations.get(id);
    return reservation === undefined ? this.reader.lock('reservationIds', id) : reservation;
  }

  /** The lot with all its balances. */
  findLot(stock: Stock, code: string): Lot | null {
    this.storedLotsLike(stock, code);
    return stock.lots.get(code) ?? null;
  }

  /** In no order. Among them are the lot with this very code, and any that were merged into it. */
  storedLotsLike({ item }: Stock, code: string): Lot[] {
    return item.row === null
      ? []
      : this.reader.get('lots', { sku: item.sku, lookAlikeKey: lookAlikeKey(code) });
  }

  /** Asks for all the lots that a request names at once, in place of one a round trip. */
  readLots(lines: readonly { sku: string; lot?: string | null }[]): void {
    gather(lines, ({ sku, lot }) => {
      const stock = this.stocks.get(sku);
      if (stock?.tracked && lot) this.findLot(stock, lot);
    });
  }

  /** What time does is not the caller's doing, though it happens during their command. */
  asSystem(act: () => void): void {
    const { client } = this;
    this.client = SYSTEM;
    try {
      act();
    } finally {
      this.client = client;
    }
  }

  emit(type: EventType, data: object): void {
    this.journal.append(this.events, { type, data });
  }
}
