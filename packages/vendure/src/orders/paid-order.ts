import {
  type Client,
  RefusedError,
  type Reservation,
  type Schemas,
  unwrap,
} from '../../../client/src/index.js';
import { owedOf } from '../checkout/reservations.js';
import type { ItemLink, OrderLink, Parcel, TaskData } from '../entities.js';
import { sum } from '../lists.js';
import { once, Problem } from '../stockhold.js';
import { type OrderFacts, shippedOf } from './order-facts.js';
import { isUnsent, stands, take, talliesOf, type Tally, unitsAt } from './tally.js';

/** What a step may do in Vendure. */
export interface Shop {
  note(text: string): Promise<void>;
  fulfill(lines: { orderLineId: string | number; quantity: number }[]): Promise<void>;
  cancelFulfillment(id: string): Promise<void>;
}

/** In these, a fulfilment would take the order out of the admin's hands. */
const BEING_EDITED = ['Modifying', 'ArrangingAdditionalPayment'];

/**
 * Brings a paid order and its reservation together. Each step is worked out from what the two show now, and
 * what could be mistaken after a crash is written to the link one step ahead. So no change is made twice.
 */
export class PaidOrder {
  private readonly tallies: Tally[];

  constructor(
    private readonly api: Client,
    private readonly order: OrderFacts,
    private readonly items: Map<string, ItemLink>,
    private readonly link: OrderLink,
    private readonly reservation: Reservation,
  ) {
    this.tallies = talliesOf(order, items, link, reservation);
  }

  /** Gives false when nothing was left to do. */
  async step(shop: Shop, locations: string[], news: TaskData): Promise<boolean> {
    const { order, link, tallies } = this;
    const lost = tallies.find((it) => !it.line && (link.agreed[it.variantId] || it.surplus < 0));
    if (lost) throw new Problem(`The reservation has no line for ${lost.sku}.`);

    const sending = link.parcels.find((it) => it.state === 'sending');
    const cancelled = link.parcels.find((it) => it.state !== 'closed' && !stands(order, it));
    const undone = tallies.find((it) => it.surplus < 0);
    const waiting = link.parcels.find((it) => it.state === 'waiting');
    if (sending) await this.ship(sending);
    else if (cancelled) await this.unship(cancelled);
    else if (undone) await this.cancelFulfillment(shop, undone, news);
    else if (waiting) this.prepare(waiting);
    else {
      const acted =
        (await this.fulfillSurplus(shop)) || (await this.amendLines()) || (await this.takeReturns());
      return acted || (await this.amendLocations(locations)) || this.report(shop);
    }
    return true;
  }

  /** Claims the shipment before this one, so that the two keep their lots apart. False if the worker has more to do. */
  async catchUp(): Promise<boolean> {
    const unsent = this.link.parcels.filter(isUnsent);
    const [parcel] = unsent;
    const isPlain = this.tallies.every((it) => it.surplus === it.shareOf(parcel?.units ?? {}));
    if (!isPlain || unsent.length > 1) return false;
    if (parcel) await this.ship(parcel);
    return true;
  }

  /** A shipment that Stockhold already shows is taken for this parcel's. */
  private toShip({ units }: Parcel): { tally: Tally; quantity: number }[] {
    return this.tallies
      .map((tally) => ({ tally, quantity: tally.shareOf(units) - Math.max(0, tally.surplus) }))
      .filter(({ quantity }) => quantity > 0);
  }

  /** The lines that must grow before the parcel can ship, as after an edit that has yet to reach Stockhold. */
  private lacking(parcel: Parcel): Map<Tally, number> {
    const short = this.toShip(parcel).filter(
      ({ tally, quantity }) => tally.owed - tally.fulfilled < quantity,
    );
    return new Map(short.map(({ tally, quantity }) => [tally, tally.fulfilled + quantity]));
  }

  private prepare(parcel: Parcel): void {
    parcel.state = 'sending';
    for (const { variantId } of this.lacking(parcel).keys()) this.link.agreed[variantId] = null;
  }

  private async ship(parcel: Parcel): Promise<void> {
    const { id } = this.reservation;
    const [lacking, { fulfillmentId }] = [this.lacking(parcel), parcel];
    const lines = this.toShip(parcel).map(({ tally, quantity }) => ({ sku: tally.sku, quantity }));
    let after: Reservation | null = null;
    try {
      if (lacking.size > 0) await this.amend(lacking);
      const body = { lines, reference: `Vendure ${fulfillmentId}` };
      if (lines.length > 0)
        after = await once(this.api.fulfill(id, body, { idempotencyKey: `${id} ship ${fulfillmentId}` }));
    } catch (error) {
      if (error instanceof RefusedError) parcel.state = 'waiting';
      throw error;
    }
    parcel.places = talliesOf(this.order, this.items, this.link, after ?? this.reservation).flatMap((tally) =>
      take(tally.unclaimed(), tally.shareOf(parcel.units)),
    );
    parcel.counted = { ...parcel.units };
    parcel.state = 'sent';
  }

  /** Units that have come back as a return stay shipped. */
  private async unship(parcel: Parcel): Promise<void> {
    const lines: Schemas['PickedLine'][] = [];
    const counted: Parcel['counted'] = {};
    for (const tally of this.tallies) {
      const { sku, variantId } = tally;
      const standing = Math.max(0, tally.shareOf(parcel.counted) + Math.min(0, tally.surplus));
      const units = Math.max(0, Math.min(standing, tally.excess));
      const own = tally
        .stillOut()
        .map((it) => ({ ...it, quantity: Math.min(it.quantity, unitsAt(parcel.places, it)) }));
      const placed = take(own, units).map(({ location, lot, quantity }) => ({
        sku,
        location,
        lot,
        quantity,
      }));
      lines.push(...placed, ...take([{ sku, quantity: units }], units - sum(placed, (it) => it.quantity)));
      if (standing > units) counted[variantId] = standing - units;
    }
    const { id } = this.reservation;
    if (lines.length > 0)
      await once(
        this.api.unfulfill(id, { lines }, { idempotencyKey: `${id} unship ${parcel.fulfillmentId}` }),
      );
    const places = Object.entries(counted).flatMap(([variantId, units]) =>
      take(parcel.places.filter((it) => it.variantId === variantId).reverse(), units),
    );
    Object.assign(parcel, { state: 'closed', counted, places });
  }

  /** Whatever else the parcel held is then a surplus, and gets a fulfilment of its own. */
  private async cancelFulfillment(shop: Shop, tally: Tally, { unfulfilled }: TaskData): Promise<void> {
    const candidates = this.link.parcels.filter((it) => it.state === 'sent' && tally.shareOf(it.counted) > 0);
    const parcel =
      candidates.findLast((it) => tally.shareOf(it.counted) === -tally.surplus) ?? candidates.at(-1);
    // Without the event it may be a restored backup, and the goods have left all the same.
    if (!unfulfilled || !parcel)
      throw new Problem(
        `Stockhold shows ${-tally.surplus} fewer of ${tally.sku} shipped than this order does.`,
      );
    await shop.cancelFulfillment(parcel.fulfillmentId);
    Object.assign(parcel, { state: 'closed', counted: {}, places: [] });
  }

  private async fulfillSurplus(shop: Shop): Promise<boolean> {
    const lines = this.tallies.flatMap((tally) =>
      take(
        tally.lines.map((it) => ({ orderLineId: it.id, quantity: it.quantity - shippedOf(it) })),
        tally.surplus,
      ),
    );
    if (lines.length === 0 || BEING_EDITED.includes(this.order.state)) return false;
    await shop.fulfill(lines);
    return true;
  }

  /** A line that was changed in Stockhold, as when a picker gives up a missing unit, stands until Vendure changes it. */
  private async amendLines(): Promise<boolean> {
    const { agreed } = this.link;
    const changed = this.tallies.filter((it) => agreed[it.variantId] !== it.wanted);
    const amendments = changed.filter((it) => it.owed !== it.wanted);
    if (amendments.some((it) => agreed[it.variantId] !== null)) {
      for (const { variantId } of amendments) agreed[variantId] = null;
      return true;
    }
    if (amendments.length > 0) await this.amend(new Map(amendments.map((it) => [it, it.wanted])));
    for (const { variantId, wanted } of changed) agreed[variantId] = wanted;
    return amendments.length > 0;
  }

  private async amend(changes: Map<Tally, number>): Promise<void> {
    const { id, version: expectedVersion, lines: current } = this.reservation;
    const owed = new Map(current.map((it) => [it.sku, owedOf(it)]));
    for (const [{ sku }, quantity] of changes) owed.set(sku, quantity);
    const lines = [...owed].map(([sku, quantity]) => ({ sku, quantity }));
    await unwrap(this.api.amend(id, { lines, expectedVersion, allowShort: true, reopen: true }));
  }

  /** If only some units of several lots come back, Stockhold refuses, and a person says which. */
  private async takeReturns(): Promise<boolean> {
    const lines = this.tallies.flatMap((tally): Schemas['LotLine'][] => {
      const { sku, excess } = tally;
      const out = tally.stillOut();
      if (sum(out, (it) => it.quantity) !== excess) return take([{ sku, quantity: excess }], excess);
      return take(out, excess).map(({ lot, quantity }) => ({ sku, lot, quantity }));
    });
    if (lines.length === 0) return false;
    const { id, lines: current } = this.reservation;
    const idempotencyKey = `${id} return ${sum(current, (it) => it.returned)}`;
    await once(this.api.returnGoods(id, { lines, note: 'Cancelled in Vendure.' }, { idempotencyKey }));
    return true;
  }

  /** Units that the channel's other locations cannot replace stay where they are. */
  private async amendLocations(locations: string[]): Promise<boolean> {
    const { link, reservation } = this;
    const before = link.locations ?? locations;
    const moves = before.toSorted().join('\n') !== locations.toSorted().join('\n');
    if (moves && locations.length > 0 && reservation.status === 'confirmed') {
      const result = await this.api.amend(reservation.id, { locations });
      if (result.refusal?.code === 'insufficient_stock') return false;
      await unwrap(result);
    }
    link.locations = locations;
    return moves;
  }

  private async report(shop: Shop): Promise<false> {
    for (const { sku, line, owed, wanted, surplus, open } of this.tallies) {
      if (owed !== wanted)
        await shop.note(`${sku} was changed from ${wanted} to ${owed} there. Change this order to match.`);
      if (surplus > open) await shop.note(`${surplus - open} of ${sku} shipped beyond what this order has.`);
      if (line?.shortfall)
        await shop.note(`${line.shortfall} of ${sku} are missing. The order gets the next that arrive.`);
    }
    return false;
  }
}
