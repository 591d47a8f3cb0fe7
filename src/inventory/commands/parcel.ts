import type { Books } from '../books.js';
import { partsOf } from '../cart.js';
import { looseFirst } from '../claims.js';
import type { Claim, Line, Reservation } from '../records.js';
import { quoted, Refusal } from '../../refusal.js';

export interface ParcelLine extends Line {
  lot?: string | null;
  location?: string;
}

/** Units of one stocked item in a shipment or return, with the claims that they may count against. */
export interface Parcel extends ParcelLine {
  claims: Claim[];
  /** Named as part of a kit, so no other claim will do. */
  inKit?: true;
}

/** A line names either a line of the reservation or, for a kit, one of its components. */
export function unpack(books: Books, reservation: Reservation, request: ParcelLine[]): Parcel[] | Refusal {
  const kits = new Map(reservation.lines.filter((line) => line.components).map((line) => [line.sku, line]));
  const known = new Set(reservation.lines.flatMap(partsOf).map((part) => part.sku));
  const claims = new Map<string, Claim[]>([...known].map((sku) => [sku, []]));
  for (const claim of looseFirst(reservation.claims)) claims.get(claim.sku)?.push(claim);

  const parcels: Parcel[] = [];
  for (const line of request) {
    const { sku } = line;
    const kit = kits.get(sku);
    if (!kit) {
      if (!known.has(sku))
        return new Refusal('unknown_sku', `The reservation has no ${quoted(sku)}.`, { sku });
      parcels.push({ ...line, claims: claims.get(sku)! });
      continue;
    }
    const tracked = partsOf(kit).filter((part) => books.stock(part.sku).tracked);
    if (line.lot && tracked.length !== 1) {
      const detail = `Kit ${quoted(sku)} has ${tracked.length} tracked components, so one lot cannot stand for it; name the components.`;
      return new Refusal(tracked.length === 0 ? 'lot_mismatch' : 'lot_required', detail, { sku });
    }
    for (const part of partsOf(kit)) {
      parcels.push({
        ...line,
        sku: part.sku,
        quantity: part.quantity * line.quantity,
        lot: tracked.includes(part) ? line.lot : null,
        claims: claims.get(part.sku)!.filter((claim) => claim.kit === sku),
        inKit: true,
      });
    }
  }
  return parcels;
}
