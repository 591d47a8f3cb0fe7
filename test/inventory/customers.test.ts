import { amend } from '../../src/inventory/commands/amend.js';
import { changeLines } from '../../src/inventory/commands/change.js';
import { confirm } from '../../src/inventory/commands/confirm.js';
import { release } from '../../src/inventory/commands/release.js';
import { returnGoods } from '../../src/inventory/commands/return.js';
import { sell } from '../../src/inventory/commands/sell.js';
import { DAY, hold, item, linesOf, MINUTE, order, paid, table } from './table.js';

const LIMITED = item('A', { maxPerCustomer: { quantity: 2, days: 30 } }, 99);
const ANN = { customer: 'ann' };
const refused = 'quantity_exceeded';

table("a limit counts a customer's carts and orders with every client, kits expanded", [
  LIMITED,
  item('KIT', { components: linesOf({ A: 1 }) }),
  { do: hold({ KIT: 1 }), refused: 'customer_required' },
  { do: hold({ A: 1 }, { ...ANN, reference: 'R' }), as: 'cart' },
  { do: hold({ KIT: 1 }, { ...ANN, paid: true }), by: 'app', as: 'order' },
  { do: hold({ A: 1 }, { ...ANN, reference: 'R' }), refused: 'reference_in_use' },
  { do: hold({ A: 1 }, ANN), refused },
  { do: hold({ A: 2 }, { customer: 'bob' }) },
  { do: ({ cart }) => changeLines(cart, linesOf({ A: 2 })), refused },
  { do: ({ order }) => amend(order, { lines: linesOf({ A: 2 }) }), refused },
  { do: ({ order }) => amend(order, { lines: linesOf({ A: 1 }) }) },
  { do: ({ cart }) => release(cart) },
  { do: hold({ A: 1 }, ANN) },
  { do: hold({ A: 5 }, { ...ANN, overrideLimits: true }), as: 'big' },
  { do: ({ big }) => changeLines(big, linesOf({ A: 4 })) },
]);

table('a sale is never refused, and counts until it is returned or old', [
  LIMITED,
  { do: sell({ location: 'main', lines: linesOf({ A: 3 }), ...ANN }), as: 'sold' },
  { do: hold({ A: 1 }, ANN), refused },
  { do: ({ sold }) => returnGoods(sold, { lines: linesOf({ A: 2 }) }) },
  { do: hold({ A: 1 }, ANN) },
  { do: hold({ A: 2 }, ANN), after: 29 * DAY, refused },
  { do: hold({ A: 2 }, ANN), after: 2 * DAY },
]);

table('units added to an old order count from then', [
  LIMITED,
  item('B', {}, 1),
  paid('order', { B: 1 }, ANN),
  { do: ({ order }) => amend(order, { lines: linesOf({ A: 2 }) }), after: 31 * DAY },
  { do: hold({ A: 1 }, ANN), refused },
]);

table('a late payment past the limit is refused for good', [
  LIMITED,
  { do: hold({ A: 2 }, ANN), as: 'old' },
  { do: hold({ A: 1 }, ANN), after: 31 * MINUTE, as: 'next' },
  { do: ({ old }) => confirm(old), refused: 'reservation_expired', gives: { shortages: [] } },
  { do: ({ next }) => release(next) },
  { do: ({ old }) => confirm(old), refused: 'reservation_expired' },
  order('old', { refundDue: true }),
]);
