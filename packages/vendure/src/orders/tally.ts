import type { Reservation, Schemas } from '../../../client/src/index.js';
import { owedOf } from '../checkout/reservations.js';
import type { ItemLink, OrderLink, Parcel, Place, Units } from '../entities.js';
import { distinct, sum } from '../lists.js';
import { type LineFacts, type OrderFacts, shippedOf } from './order-facts.js';

/** An order keeps a variant that it has reserved, even if its inventory is no longer tracked. */
export const concerns = (link: ItemLink | undefined, order: OrderLink): link is ItemLink =>
  link !== undefined && (link.tracked || link.variantId in order.agreed);

export const stands = ({ lines }: OrderFacts, { fulfillmentId }: Parcel): boolean =>
  lines.some((line) => line.shipments.some((it) => it.fulfillmentId === fulfillmentId));

export const isUnsent = ({ state }: Parcel): boolean => state === 'waiting' || state === 'sending';

/** A line's units that shipped before its variant came to Stockhold, which is why no parcel has them. */
export const earlierOf = (line: LineFacts, { parcels }: OrderLink): number =>
  sum(line.shipments, ({ fulfillmentId, quantity }) =>
    parcels.some((it) => it.fulfillmentId === fulfillmentId && line.variantId in it.units) ? 0 : quantity,
  );

/** One item of an order, as each side has it. */
export class Tally {
  /** Stands for the item in the order's link. Two variants share an item when one inherited it. */
  readonly variantId: string;
  readonly line: Schemas['ReservationLine'] | undefined;
  readonly owed: number;
  readonly fulfilled: number;
  /** Shipped in Stockhold and in no parcel. Below 0, a shipment was undone there. */
  readonly surplus: number;
  /** In fulfilments that stand and have yet to reach Stockhold. */
  readonly unsent: number;
  /** What Vendure has left to fulfil. */
  readonly open: number;
  /** With the customer by Stockhold's books, and not by Vendure's. Cancelling takes unshipped units first. */
  readonly excess: number;

  constructor(
    readonly sku: string,
    readonly lines: LineFacts[],
    order: OrderFacts,
    private readonly link: OrderLink,
    reservation: Reservation | undefined,
  ) {
    this.variantId = lines[0]!.variantId;
    this.line = reservation?.lines.find((it) => it.sku === sku);
    this.owed = this.line ? owedOf(this.line) : 0;
    this.fulfilled = this.line?.fulfilled ?? 0;
    this.surplus = this.fulfilled - sum(link.parcels, (it) => this.shareOf(it.counted));
    this.unsent = sum(link.parcels, (it) => (isUnsent(it) && stands(order, it) ? this.shareOf(it.units) : 0));
    this.open = sum(lines, (it) => Math.max(0, it.quantity - shippedOf(it)));
    const kept = sum(
      lines,
      (it) => Math.min(it.quantity, shippedOf(it)) - Math.min(it.quantity, earlierOf(it, link)),
    );
    const out = this.fulfilled - (this.line?.returned ?? 0) - Math.max(0, this.surplus);
    this.excess = out - Math.max(0, kept - this.unsent);
  }

  /** What the reservation's line should come to. */
  get wanted(): number {
    return this.fulfilled + Math.max(0, this.open + this.unsent - Math.max(0, this.surplus));
  }

  shareOf(units: Units): number {
    return sum(distinct(this.lines.map((it) => it.variantId)), (id) => units[id] ?? 0);
  }

  /** Where units shipped from that have not come back. A kit has no places of its own. */
  stillOut(): Place[] {
    return this.placesBy((it) => it.fulfilled - it.returned);
  }

  /** Where shipments that no parcel has came from. */
  unclaimed(): Place[] {
    const claimed = this.link.parcels.flatMap((it) => it.places);
    return this.placesBy((it) => it.fulfilled).map((place) => ({
      ...place,
      quantity: place.quantity - unitsAt(claimed, place),
    }));
  }

  private placesBy(units: (allocation: Schemas['Allocation']) => number): Place[] {
    const { variantId, sku } = this;
    return (this.line?.allocations ?? [])
      .filter((it) => it.sku === sku)
      .map((it) => ({ variantId, location: it.location, lot: it.lot, quantity: units(it) }));
  }
}

export const unitsAt = (places: Place[], { variantId, location, lot }: Place): number =>
  sum(places, (it) =>
    it.variantId === variantId && it.location === location && it.lot === lot ? it.quantity : 0,
  );

/** The first so many units. */
export function take<T extends { quantity: number }>(from: T[], units: number): T[] {
  return from.flatMap((it) => {
    const quantity = Math.min(it.quantity, units);
    if (quantity <= 0) return [];
    units -= quantity;
    return [{ ...it, quantity }];
  });
}

export function talliesOf(
  order: OrderFacts,
  items: Map<string, ItemLink>,
  link: OrderLink,
  reservation?: Reservation,
): Tally[] {
  const lines = order.lines.filter((line) => concerns(items.get(line.variantId), link));
  return [...Map.groupBy(lines, (line) => items.get(line.variantId)!.sku)].map(
    ([sku, group]) => new Tally(sku, group, order, link, reservation),
  );
}
