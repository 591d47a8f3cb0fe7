import { editLot, putLot } from '../../src/inventory/commands/edit-lot.js';
import { takeLease } from '../../src/inventory/commands/lease.js';
import { ADMIN, DAY, hold, item, order, paid, receive, stock, table, WAREHOUSE } from './table.js';

const LOTS = item('MED', { tracking: 'lot' }, [
  { lot: 'UNDATED', expiresOn: null, delta: 1 },
  { lot: 'LATE', expiresOn: '2031-12-01', delta: 1 },
  { lot: 'EARLY', expiresOn: '2031-03-03', delta: 1 },
]);
const takes = (...lots: string[]) => ({ lines: [{ allocations: lots.map((lot) => ({ lot })) }] });

table('the earliest date goes first and no date last', [
  LOTS,
  { do: hold({ MED: 1 }), gives: takes('EARLY') },
  { do: hold({ MED: 1 }), gives: takes('LATE') },
  { do: hold({ MED: 1 }), gives: takes('UNDATED') },
]);

table('a lot sells on its last day, and its orders move on at midnight', [
  LOTS,
  { after: 2 * DAY + 15 * 3600 - 1, do: hold({ MED: 1 }), as: 'cart', gives: takes('EARLY') },
  {
    after: 1,
    do: hold({ MED: 2 }),
    refused: 'insufficient_stock',
    gives: { shortages: [{ available: 1, unavailable: { expired: 1 } }] },
  },
  order('cart', takes('LATE')),
]);

table('a minimum shelf life passes over lots with fewer days left', [
  LOTS,
  { do: hold({ MED: 1 }, { minShelfLifeDays: 3 }), gives: takes('LATE') },
  { do: hold({ MED: 1 }, { minShelfLifeDays: 2 }), gives: takes('EARLY') },
]);

table('a recall moves orders to other lots, and leaves short those that cannot move', [
  LOTS,
  paid('order', { MED: 2 }),
  {
    do: editLot('MED', 'EARLY', { status: 'recalled' }, WAREHOUSE),
    events: ['lot.recalled', 'reservation.reallocated', 'stock.out'],
  },
  {
    do: editLot('MED', 'LATE', { status: 'quarantined' }, WAREHOUSE),
    events: ['lot.quarantined', 'reservation.short'],
  },
  stock('MED', { onHand: 3, committed: 1, shortfall: 1, unsellable: 2 }),
  {
    do: editLot('MED', 'LATE', { status: 'active' }, WAREHOUSE),
    events: ['lot.changed', 'reservation.covered'],
  },
  { do: editLot('MED', 'TYPO', { status: 'recalled' }, WAREHOUSE), refused: 'not_found' },
]);

table('only an admin undoes a recall, and says why', [
  LOTS,
  { do: editLot('MED', 'LATE', { status: 'recalled', note: 'Notice 7' }, WAREHOUSE) },
  { do: editLot('MED', 'LATE', { status: 'active', note: 'Fine' }, WAREHOUSE), refused: 'forbidden' },
  { do: editLot('MED', 'LATE', { status: 'quarantined', note: 'Fine' }, WAREHOUSE), refused: 'forbidden' },
  { do: editLot('MED', 'LATE', { status: 'active', note: ' ' }, ADMIN), refused: 'invalid_request' },
  { do: editLot('MED', 'LATE', { status: 'recalled', note: '' }, ADMIN), gives: { note: 'Notice 7' } },
  { do: editLot('MED', 'LATE', { status: 'active', note: 'Withdrawn' }, ADMIN), gives: { status: 'active' } },
]);

table('a lot that is recalled before it arrives is never on sale', [
  item('MED', { tracking: 'lot' }),
  { do: putLot('MED', 'AB12', { expiresOn: null, status: 'recalled' }, WAREHOUSE) },
  { do: receive({ sku: 'MED', lot: 'AB12', delta: 5 }) },
  { do: receive({ sku: 'MED', lot: '..', expiresOn: null, delta: 5 }), refused: 'lot_mismatch' },
  stock('MED', { onHand: 5, available: 0 }),
]);

table('a receipt names its lot, and agrees with what is known of it', [
  LOTS,
  item('PLAIN'),
  { do: receive({ sku: 'MED', delta: 1 }), refused: 'lot_required' },
  { do: receive({ sku: 'MED', lot: 'NEW', delta: 1 }), refused: 'lot_required' },
  { do: receive({ sku: 'MED', lot: 'LATE', expiresOn: '2031-12-02', delta: 1 }), refused: 'lot_mismatch' },
  { do: receive({ sku: 'PLAIN', lot: 'LATE', delta: 1 }), refused: 'lot_mismatch' },
  { do: receive({ sku: 'MED', lot: 'LATE', delta: 1 }), gives: { lines: [{ onHand: 2 }] } },
]);

table('a serial number is one unit, wherever it is', [
  item('TV', { tracking: 'serial' }, [{ lot: 'S1', expiresOn: null, delta: 1 }]),
  { do: receive({ sku: 'TV', lot: 'S1', location: 'north', delta: 1 }), refused: 'quantity_exceeded' },
  { do: receive({ sku: 'TV', lot: 'S2', expiresOn: null, delta: 2 }), refused: 'quantity_exceeded' },
]);

table('of two lots with one date, the first received goes first', [
  item(
    'MED',
    { tracking: 'lot' },
    ['Z', 'A'].map((lot) => ({ lot, expiresOn: '2032-01-01', delta: 1 })),
  ),
  { do: hold({ MED: 1 }), gives: takes('Z') },
]);

table('a paid order takes from a hold only what its own terms allow', [
  item('MED', { tracking: 'lot' }, [
    { lot: 'SHORT', expiresOn: '2031-03-03', delta: 1 },
    { lot: 'LONG', expiresOn: '2032-01-01', delta: 1 },
  ]),
  paid('order', { MED: 1 }, { minShelfLifeDays: 30 }),
  { do: hold({ MED: 1 }), as: 'cart' },
  { do: editLot('MED', 'LONG', { status: 'recalled' }, WAREHOUSE) },
  order('order', { lines: [{ shortfall: 1 }] }),
  order('cart', takes('SHORT')),
]);

table("a recall does not wait for someone's lease, though other edits do", [
  LOTS,
  { do: takeLease('MED', { ttlSeconds: 60, newToken: 'theirs' }) },
  { do: editLot('MED', 'LATE', { expiresOn: null }, WAREHOUSE), refused: 'item_leased' },
  { do: editLot('MED', 'LATE', { status: 'recalled' }, WAREHOUSE) },
]);

table('a look-alike of a known lot is refused, unless it was made on purpose', [
  item('MED', { tracking: 'lot' }, [{ lot: 'AB12', expiresOn: null, delta: 1 }]),
  ['ab12', '0AB12', 'AB12\u200b'].map((lot) => ({
    do: receive({ sku: 'MED', lot, expiresOn: null, delta: 1 }),
    refused: 'lot_mismatch',
    gives: { knownLot: 'AB12' },
  })),
  { do: putLot('MED', 'ab12', { expiresOn: null }, WAREHOUSE) },
  { do: receive({ sku: 'MED', lot: 'ab12', delta: 1 }) },
]);
