import { insufficientAt } from '../shortages.js';
import { announceOrder } from '../announce.js';
import { byLocation, move, placeOf } from '../balances.js';
import type { Books } from '../books.js';
import {
  allocate,
  allocatedOf,
  allocationOf,
  dropAllocated,
  dropMissing,
  isPaid,
  missingOf,
  openOf,
  sum,
} from '../claims.js';
import { closeIfDone, invalidState, refuseStale } from '../lifecycle.js';
import { namedLot } from '../lots.js';
import { requireNoOverdue } from '../overdue.js';
import { gather } from '../reader.js';
import type { Allocation, Balance, Cause, Claim, Line, Lot, Reservation } from '../records.js';
import { quoted, Refusal } from '../../refusal.js';
import { relocate } from '../relocation.js';
import {
  ANY_TERMS,
  canGive,
  freeOf,
  locationsFor,
  pick as pickFree,
  shelfLifeOf,
  whyUnsellable,
} from '../sellable.js';
import { readUntrackedAt } from '../shelves.js';
import { settleAll } from '../shortfall.js';
import type { Stock } from '../stock.js';
import { refuseMissing } from './confirm.js';
import { onReservation, type Target } from './on-reservation.js';
import { type Parcel, type ParcelLine, unpack } from './parcel.js';

export interface FulfillOptions {
  /** Of the parcel. */
  reference?: string | null;
  expectedVersion?: number;
}

export function fulfill(
  target: Target,
  lines?: ParcelLine[],
  { reference, expectedVersion }: FulfillOptions = {},
) {
  return onReservation(target, [], (books, reservation) => {
    if (reservation.status === 'fulfilled' && !lines) return null;
    if (reservation.status !== 'confirmed') return invalidState(reservation, 'only a confirmed one can ship');
    const stale = refuseStale(reservation, expectedVersion);
    if (stale) return stale;
    const parcels = lines ? unpack(books, reservation, lines) : wholeOrder(books, reservation);
    if (parcels instanceof Refusal) return parcels;

    const shipment = new Shipment(books, reservation, reference ? { id: books.newId(), reference } : null);
    const refusal = shipment.ship(parcels);
    if (refusal) return refusal;
    closeIfDone(books, reservation);
    announceOrder(books, 'reservation.fulfilled', reservation, shipment.lines, {
      shipmentReference: reference,
    });
    return shipment.settle();
  });
}

function wholeOrder(books: Books, reservation: Reservation): Parcel[] | Refusal {
  return (
    refuseMissing(books, reservation, (claim) => missingOf(claim) > 0) ??
    reservation.claims
      .map((claim) => ({ sku: claim.sku, quantity: allocatedOf(claim), claims: [claim] }))
      .filter((parcel) => parcel.quantity > 0)
  );
}

function giveOtherUnits(books: Books, stock: Stock, from: Balance): void {
  relocate(
    books,
    from,
    ({ order }, units, take) => pickFree(books, stock, order, locationsFor(books, order), units, take),
    () => pickFree(books, stock, ANY_TERMS, books.sellableLocations, 1) > 0,
  );
}

interface Pick extends Parcel {
  stock: Stock;
  from: Lot | null;
  /** Where the line says that the units came from. */
  balances: Balance[];
  left: number;
}

interface Share {
  claim: Claim;
  units: number;
}

class Shipment {
  readonly lines: (Line & ReturnType<typeof placeOf>)[] = [];
  /** For each claim that a kit's line names, the units that other lines may still use. */
  private readonly spare = new Map<Claim, number>();
  /** The picks that took units of other orders, each with the journal's mark before it. */
  private readonly swaps: { pick: Pick; available: number; mark: number }[] = [];

  constructor(
    private readonly books: Books,
    private readonly reservation: Reservation,
    private readonly cause: Cause | null,
  ) {}

  ship(parcels: Parcel[]): Refusal | null {
    const { books } = this;
    books.readLots(parcels);
    const picks: Pick[] = [];
    for (const parcel of parcels) {
      const stock = books.stock(parcel.sku);
      const from = namedLot(books, stock, parcel.lot);
      if (from instanceof Refusal) return from;
      const location = parcel.location === undefined ? null : books.namedLocation(parcel.location);
      if (location instanceof Refusal) return location;
      if (location && !from) readUntrackedAt(books, stock, location);
      const balances = byLocation(
        (from ?? stock).balances.filter((it) => it.lot === from && (!location || it.location === location)),
      );
      picks.push({ ...parcel, stock, from, balances, left: parcel.quantity });
      for (const claim of parcel.inKit ? parcel.claims : []) {
        this.spare.set(claim, Math.max(0, (this.spare.get(claim) ?? openOf(claim)) - parcel.quantity));
      }
    }
    // All that was allocated goes first, so that a substitution never gives up units that another line names.
    for (const pick of picks) this.shipAllocated(pick);
    const substitutions = this.giveUpAllocated(picks.filter((pick) => pick.left > 0));
    if (substitutions instanceof Refusal) return substitutions;
    for (const [pick, shares] of substitutions) {
      const refusal = this.shipSubstitutes(pick, shares);
      if (refusal) return refusal;
    }
    return null;
  }

  /** Gives other units to the orders whose own were shipped. Refuses if a paid one would go without. */
  settle(): Refusal | null {
    const { books, reservation, swaps } = this;
    const shortBefore = new Map<Claim, number>();
    for (const stock of new Set(swaps.map(({ pick }) => pick.stock))) {
      for (const claim of stock.claims)
        if (isPaid(claim.order) && claim.order !== reservation) shortBefore.set(claim, claim.shortfall);
    }
    const holdersBefore = swaps.map(({ pick }) =>
      pick.balances.flatMap((it) => it.allocations.filter(({ quantity }) => quantity > 0)),
    );
    gather(swaps, ({ pick }) => {
      for (const balance of pick.balances) giveOtherUnits(books, pick.stock, balance);
    });
    settleAll(books, reservation.skus);

    const wentShort = (claim: Claim) => claim.shortfall > (shortBefore.get(claim) ?? Infinity);
    const swap = swaps[holdersBefore.findIndex((list) => list.some((it) => wentShort(it.claim)))];
    if (!swap) return null;
    // The figures are to be those that the picker met.
    books.journal.rollBackTo(swap.mark);
    const { code, detail, facts } = this.tooFew(swap.pick, swap.available);
    return new Refusal(code, `${detail} Taking it would leave another paid order short.`, facts);
  }

  private shipAllocated(pick: Pick): void {
    for (const claim of pick.claims) {
      for (const balance of pick.balances) {
        const allocation = allocationOf(claim, balance);
        if (!allocation) continue;
        this.send(pick, allocation, this.draw(pick, claim, Math.min(pick.left, allocation.quantity)));
      }
    }
  }

  /** How many of `units` the pick may count against the claim. */
  private draw(pick: Pick, claim: Claim, units: number): number {
    const spare = this.spare.get(claim);
    if (pick.inKit || spare === undefined) return units;
    this.spare.set(claim, Math.max(0, spare - units));
    return Math.min(spare, units);
  }

  /** The picker took units other than those allocated, which are freed. Returns each claim's share of each pick. */
  private giveUpAllocated(picks: Pick[]): Map<Pick, Share[]> | Refusal {
    const { books } = this;
    const open = new Map(this.reservation.claims.map((claim) => [claim, openOf(claim)]));
    const substitutions = new Map<Pick, Share[]>();
    for (const pick of picks) {
      let left = pick.left;
      const shares = pick.claims.map((claim) => {
        const units = this.draw(pick, claim, Math.min(left, open.get(claim)!));
        open.set(claim, open.get(claim)! - units);
        left -= units;
        return { claim, units };
      });
      if (left > 0) {
        const { sku, quantity } = pick;
        const detail = `Only ${quantity - left} of ${quoted(sku)} are left to ship, not ${quantity}.`;
        return new Refusal('quantity_exceeded', detail, { sku });
      }
      substitutions.set(pick, shares);
    }
    for (const [claim, kept] of open) {
      const units = openOf(claim) - kept;
      if (units > 0) dropMissing(books, claim, dropAllocated(books, claim, units, 'displaced'));
    }
    return substitutions;
  }

  private shipSubstitutes(pick: Pick, shares: Share[]): Refusal | null {
    const { books, reservation } = this;
    const { stock } = pick;
    const balances = pick.from !== null || pick.location !== undefined ? pick.balances : [];
    const allowed = balances.filter((it) => canGive(stock, it, reservation));
    const free = sum(allowed, freeOf);
    const available = pick.quantity - pick.left + free;
    if (free < pick.left) {
      const barred = balances.find((it) => !allowed.includes(it) && (it.onHand > 0 || allowed.length === 0));
      const isThere = sum(allowed, (it) => it.onHand) >= pick.left;
      if (barred && !isThere) return this.notSellable(stock, barred);
      requireNoOverdue(books, stock);
      if (!isThere) return this.tooFew(pick, available);
      this.swaps.push({ pick, available, mark: books.journal.mark });
    }

    // Free units first. Of those that others hold, the picker most likely stood where this order's were.
    const visited = new Set(
      shares.flatMap(({ claim }) => claim.allocations.map((it) => it.balance.location)),
    );
    const nearest = allowed.toSorted(
      (a, b) => Number(visited.has(b.location)) - Number(visited.has(a.location)),
    );
    for (const balance of allowed) this.shipFrom(pick, shares, balance, freeOf(balance));
    for (const balance of nearest) this.shipFrom(pick, shares, balance, balance.onHand);
    return null;
  }

  private shipFrom(pick: Pick, shares: Share[], balance: Balance, units: number): void {
    for (const share of shares) {
      const quantity = Math.min(share.units, units);
      if (quantity === 0) continue;
      share.units -= quantity;
      units -= quantity;
      this.send(pick, allocate(this.books, share.claim, balance, quantity, 'reallocated'), quantity);
    }
  }

  private tooFew({ stock, location, from, quantity, balances }: Pick, available: number): Refusal {
    return insufficientAt(this.books, stock, {
      location,
      lot: from?.code,
      requested: quantity,
      available,
      balances,
    });
  }

  private notSellable(stock: Stock, balance: Balance): Refusal {
    const { lot, location } = balance;
    const reason = whyUnsellable(balance, shelfLifeOf(stock, this.reservation));
    const why = {
      expired: 'has expired',
      shortDated: 'has too little shelf life for this order',
      quarantined: lot && lot.status !== 'active' ? `is ${lot.status}` : 'is in quarantine',
      closed: 'is at a location that does not sell',
      inTransit: 'is on its way; receive its transfer first',
      elsewhere: 'is at a location that this order excludes',
    }[reason ?? 'elsewhere'];
    const what = `${lot ? `Lot ${quoted(lot.code)} of ` : ''}${quoted(stock.sku)} at ${quoted(location.code)}`;
    return new Refusal('lot_not_sellable', `${what} ${why}.`, placeOf(balance));
  }

  private send(pick: Pick, allocation: Allocation, quantity: number): void {
    if (quantity === 0) return;
    const { books } = this;
    books.journal.update(allocation, {
      quantity: allocation.quantity - quantity,
      fulfilled: allocation.fulfilled + quantity,
    });
    move(
      books,
      allocation.balance,
      'fulfilled',
      { onHand: -quantity, committed: -quantity },
      this.reservation.id,
      this.cause,
    );
    this.lines.push({ ...placeOf(allocation.balance), quantity });
    pick.left -= quantity;
  }
}
