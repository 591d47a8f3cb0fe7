import { kitOf, partsOf } from './cart.js';
import { claimKey, inPickOrder, isOverdue } from './claims.js';
import { dateOf, instantOf } from '../dates.js';
import type { Allocation, Claim, Line, Reservation, ReservationLine } from './records.js';

export type AllocationView = ReturnType<typeof allocationView>;
export type LineView = ReturnType<typeof lineView>;
export type ReservationView = ReturnType<typeof reservationView>;

function allocationView({ balance, quantity, fulfilled, returned }: Allocation) {
  return {
    sku: balance.sku,
    location: balance.location.code,
    lot: balance.lot?.code ?? null,
    expiresOn: dateOf(balance.lot?.expiresOn ?? null),
    quantity: quantity + fulfilled,
    fulfilled,
    returned,
  };
}

/** A kit has shipped or come back when all its components have, and is missing when any is. */
function lineView(line: ReservationLine, claimOf: (part: Line) => Claim | undefined) {
  const view = {
    sku: line.sku,
    quantity: line.quantity,
    requested: line.requested,
    fulfilled: Infinity,
    released: line.released,
    returned: Infinity,
    shortfall: 0,
    backordered: 0,
    expectedOn: undefined as string | undefined,
    allocations: [] as AllocationView[],
  };
  for (const part of partsOf(line)) {
    const claim = claimOf(part);
    let [fulfilled, returned] = [0, 0];
    for (const allocation of inPickOrder(claim?.allocations ?? [])) {
      if (allocation.quantity + allocation.fulfilled > 0) view.allocations.push(allocationView(allocation));
      fulfilled += allocation.fulfilled;
      returned += allocation.returned;
    }
    view.fulfilled = Math.min(view.fulfilled, Math.floor(fulfilled / part.quantity));
    view.returned = Math.min(view.returned, Math.floor(returned / part.quantity));
    view.shortfall = Math.max(view.shortfall, Math.ceil((claim?.shortfall ?? 0) / part.quantity));
    view.backordered = Math.max(view.backordered, Math.ceil((claim?.backordered ?? 0) / part.quantity));
  }
  return view;
}

export function reservationView(reservation: Reservation, now: number) {
  const overdue = isOverdue(reservation, now);
  const claims = new Map<string, Claim>();
  if (!overdue) for (const claim of reservation.claims) claims.set(claimKey(claim.sku, claim.kit), claim);
  return {
    id: reservation.id,
    reference: reservation.reference,
    status: overdue ? ('expired' as const) : reservation.status,
    version: reservation.version,
    late: reservation.late,
    refundDue: reservation.lateShortages ? (true as const) : undefined,
    customer: reservation.customer ?? undefined,
    sale: reservation.sale || undefined,
    metadata: reservation.metadata ?? {},
    createdAt: instantOf(reservation.createdAt),
    expiresAt: reservation.expiresAt === null ? null : instantOf(reservation.expiresAt),
    lines: reservation.lines.map((line) =>
      lineView(line, (part) => claims.get(claimKey(part.sku, kitOf(line)))),
    ),
  };
}
