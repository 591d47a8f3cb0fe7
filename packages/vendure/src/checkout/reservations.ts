import {
  type Client,
  type Refusal,
  RefusedError,
  type Reservation,
  type Result,
  type Schemas,
  unwrap,
} from '../../../client/src/index.js';

/** What an order asks of Stockhold. */
export interface Cart {
  /** The order's code. */
  reference: string;
  /** Each SKU once. */
  lines: Schemas['Line'][];
  locations: string[];
  customer: string | undefined;
}

/** A payment that is about to be taken needs the hold for at least this long. */
const PAYMENT_SECONDS = 120;

export const owedOf = (line: Schemas['ReservationLine']): number => line.quantity - line.released;

export const customerOf = (id: string | number | null | undefined): string | undefined =>
  id == null ? undefined : `vendure:${id}`;

/** It is found by the order's code, so no rollback in Vendure can lose it. At most one is live. */
export async function findReservation(api: Client, reference: string): Promise<Reservation | undefined> {
  const { data } = await unwrap(api.listReservations({ reference }));
  return data.find(({ status }) => status !== 'expired' && status !== 'released');
}

function covers({ lines }: Reservation, cart: Cart): boolean {
  const owed = new Map(lines.filter((it) => owedOf(it) > 0).map((it) => [it.sku, owedOf(it) - it.shortfall]));
  return (
    owed.size === cart.lines.length && cart.lines.every(({ sku, quantity }) => owed.get(sku) === quantity)
  );
}

/** Null for success, and the refusal if the goods cannot be had. Any other says nothing of stock, and is thrown. */
function verdictOf({ refusal }: Result<Reservation>): Refusal | null {
  if (!refusal) return null;
  const isNoStock = [
    'insufficient_stock',
    'reservation_expired',
    'quantity_exceeded',
    'customer_required',
  ].includes(refusal.code);
  if (isNoStock) return refusal;
  throw new RefusedError(refusal);
}

async function reserve(api: Client, cart: Cart, terms: Partial<Schemas['Reserve']>, before?: Reservation) {
  if (before) await unwrap(api.release(before.id, {}));
  return api.reserve({ ...cart, ...terms });
}

/** Sees that the cart is held. `first` saves a call where there is likely no hold yet. */
export async function hold(api: Client, cart: Cart, ttlSeconds: number | undefined, first = false) {
  if (first) {
    const result = await api.reserve({ ...cart, ttlSeconds });
    if (result.refusal?.code !== 'reference_in_use') return verdictOf(result);
  }
  const current = await findReservation(api, cart.reference);
  if (current && covers(current, cart)) {
    const least = Math.min(PAYMENT_SECONDS, ttlSeconds ?? Infinity);
    if (current.expiresAt === null || Date.parse(current.expiresAt) - Date.now() > least * 1000) return null;
    if ((await api.extend(current.id, { ttlSeconds: ttlSeconds ?? least })).ok) return null;
  }
  return verdictOf(await reserve(api, cart, { ttlSeconds }, current));
}

/** Records the payment, taking the stock again if the hold has lapsed. With `allowShort` stock never refuses it. */
export async function confirm(api: Client, cart: Cart, allowShort = false): Promise<Refusal | null> {
  const current = await findReservation(api, cart.reference);
  if (current && covers(current, cart)) {
    const refusal = verdictOf(await api.confirm(current.id, { expectedVersion: current.version }));
    if (!refusal) return null;
  }
  return verdictOf(await reserve(api, cart, { paid: true, allowShort }, current));
}
