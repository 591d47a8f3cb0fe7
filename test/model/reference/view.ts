import { partFor, recipeOf } from './cart.js';
import { dayOfPart, lacking, latest } from './due.js';
import { isOverdue, sortedTakes, total, type World } from './world.js';

export function viewOf(w: World, order) {
  const overdue = isOverdue(w, order);
  const lines = order.lines.map((line) => {
    const parts = recipeOf(line).map(({ sku, quantity: each }) => {
      const part = overdue ? undefined : partFor(order, line, sku);
      return { shortfall: 0, backordered: 0, ...part, each, takes: part ? sortedTakes(w, part) : [] };
    });
    const whole = (field) =>
      Math.min(...parts.map((it) => Math.floor(total(it.takes, (take) => take[field]) / it.each)));
    const any = (field) => Math.max(...parts.map((it) => Math.ceil(it[field] / it.each)));
    const takes = parts.flatMap((it) => it.takes).filter((take) => take.open + take.shipped > 0);
    return {
      sku: line.sku,
      quantity: line.quantity,
      ...(line.requested && { requested: line.requested }),
      released: line.released,
      fulfilled: whole('shipped'),
      returned: whole('returned'),
      shortfall: any('shortfall'),
      backordered: any('backordered'),
      expectedOn: latest(parts.filter(lacking).map((part) => dayOfPart(w, part))),
      allocations: takes.map(({ shelf, open, shipped, returned }) => ({
        sku: shelf.sku,
        location: shelf.location,
        lot: shelf.lot?.code ?? null,
        expiresOn: shelf.lot?.expiresOn ?? null,
        quantity: open + shipped,
        fulfilled: shipped,
        returned,
      })),
    };
  });
  const { id, reference, version, late } = order;
  const expiresAt = order.expiresAt && new Date(order.expiresAt).toISOString();
  return { id, reference, status: overdue ? 'expired' : order.status, version, late, expiresAt, lines };
}
