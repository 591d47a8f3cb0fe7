import { api, type Reservation } from '../api/api';
import { toPick } from '../reservations/allocations';
import { pathTo } from '../ui/links';

/** The orders that one walk round the shelves collects. The largest still fits in an address. */
export const SIZES = ['10', '25', '50', '100'] as const;

export const paidAt = (location: string) => ({ status: 'confirmed', location, first: 'oldest' }) as const;

export const hasPicks = (order: Reservation, location: string) => toPick([order], location).length > 0;

/** The address names the wave's orders, so the wave stays as it is for everyone who opens it. */
export const wavePath = (location: string, orders: Reservation[], size: number): string =>
  pathTo('/picking/wave', { location, size: String(size), orders: orders.map(({ id }) => id).join('_') });

/** The orders that follow `lastId`, whatever has shipped meanwhile. Ids sort by age. */
export async function ordersAfter(lastId: string, location: string, size: number): Promise<Reservation[]> {
  const orders: Reservation[] = [];
  for await (const order of api.listReservations({ ...paidAt(location), limit: 500 })) {
    if (order.id > lastId && hasPicks(order, location) && orders.push(order) === size) break;
  }
  return orders;
}

export async function readWave(ids: string[]): Promise<Reservation[]> {
  const found = new Map<string, Reservation>();
  for await (const order of api.listReservations({ id: ids })) found.set(order.id, order);
  if (found.size < ids.length) throw new Error('The address names an order that does not exist.');
  return ids.map((id) => found.get(id.toLowerCase())!);
}
