import { addIncoming } from '../../src/inventory/commands/add-incoming.js';
import { adjust, Adjustment } from '../../src/inventory/commands/adjust.js';
import { amend } from '../../src/inventory/commands/amend.js';
import { cartAvailability, skuAvailability } from '../../src/inventory/commands/availability.js';
import { changeLines } from '../../src/inventory/commands/change.js';
import { confirm } from '../../src/inventory/commands/confirm.js';
import { editBatch } from '../../src/inventory/commands/edit-batch.js';
import { cancelIncoming, rescheduleIncoming } from '../../src/inventory/commands/edit-incoming.js';
import { editLot, putLot } from '../../src/inventory/commands/edit-lot.js';
import { expire, expireEarly } from '../../src/inventory/commands/expire.js';
import { extend } from '../../src/inventory/commands/extend.js';
import { fulfill } from '../../src/inventory/commands/fulfill.js';
import { putItem } from '../../src/inventory/commands/put-item.js';
import { readStock } from '../../src/inventory/commands/read-stock.js';
import { receiveIncoming } from '../../src/inventory/commands/receive-incoming.js';
import { release } from '../../src/inventory/commands/release.js';
import { renameItem } from '../../src/inventory/commands/rename-item.js';
import { renameLot } from '../../src/inventory/commands/rename-lot.js';
import { reserve } from '../../src/inventory/commands/reserve.js';
import { returnGoods } from '../../src/inventory/commands/return.js';
import { review } from '../../src/inventory/commands/review.js';
import { sell } from '../../src/inventory/commands/sell.js';
import { transfer } from '../../src/inventory/commands/transfer.js';
import { unfulfill } from '../../src/inventory/commands/unfulfill.js';
import { DEFAULT_TTL } from './reference/checkout.js';

const adjustSkipping = ({ lines }) => ({
  lines,
  decide(books) {
    const adjustment = new Adjustment(books, { id: books.newId() });
    adjustment.prepare(lines);
    for (const [index, line] of lines.entries()) adjustment.apply(line, index);
    return adjustment.finish();
  },
});

const COMMANDS = {
  reserve: (step) => reserve(step, DEFAULT_TTL),
  change: ({ id, lines }) => changeLines({ id }, lines),
  extend: ({ id, ttlSeconds }) => extend({ id }, ttlSeconds),
  confirm: ({ id, expectedVersion, overrideLimits }) => confirm({ id }, expectedVersion, overrideLimits),
  amend: (step) => amend({ id: step.id }, step),
  release: (step) => release({ id: step.id }, step.lines, step),
  fulfill: (step) => fulfill({ id: step.id }, step.lines, step),
  unfulfill: ({ id, lines }) => unfulfill({ id }, lines),
  sell: (step) => sell(step),
  expireEarly: ({ id }) => expireEarly(id),
  addIncoming: (step) => addIncoming(step),
  reschedule: ({ incoming, expectedOn }) => rescheduleIncoming(incoming, expectedOn),
  receive: ({ incoming, lines }) => receiveIncoming(incoming, lines),
  cancel: (step) => cancelIncoming(step.incoming, step),
  renameItem: ({ sku, to }) => renameItem(sku, to),
  renameLot: (step) => renameLot(step.sku, step.lot, step),
  returnGoods: ({ id, lines, location }) => returnGoods({ id }, { lines, location }),
  expire: ({ id }) => expire(id),
  adjust: (step) =>
    step.skipRefused ? adjustSkipping(step) : adjust({ reason: 'correction', lines: step.lines }),
  transfer: (step) => transfer(step),
  editLot: ({ sku, lot, edit, scope = 'admin' }) => editLot(sku, lot, edit, { scope }),
  editBatch: ({ sku, batch, edit, scope = 'admin' }) => editBatch(sku, batch, edit, { scope }),
  putLot: ({ sku, lot, edit, scope = 'admin' }) => putLot(sku, lot, edit, { scope }),
  putItem: ({ sku, edit }) => putItem(sku, edit),
  review: ({ lines }) => review(lines),
  cartAvailability: (step) => cartAvailability(step),
  skuAvailability: ({ lines, locations: location }) =>
    skuAvailability({ sku: lines.map((line) => line.sku), location, byLocation: Boolean(location) }),
  readStock: ({ sku }) => readStock(sku, 1000),
};

/** The engine's command for a step. All writes take one lane, so that any of them can share a batch. */
export function commandOf(step) {
  const command = COMMANDS[step.do](step);
  return command.lane === 'read' ? command : { ...command, lane: 'checkout' };
}
