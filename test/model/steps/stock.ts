import { DAY, isOnSale, lotsOf, type World } from '../reference/world.js';
import {
  anyDate,
  anyLot,
  anyPlace,
  anySku,
  Dice,
  KITS,
  mistyped,
  newLot,
  renamed,
  type Steps,
  STOCKED,
} from './dice.js';

export const settings = (d: Dice, percent: number) => ({
  ...d.maybe(percent, { safetyStock: d.of([0, 1, 2, 3, 12]) }),
  ...d.maybe(percent, { backorderLimit: d.of([0, 3, 8]) }),
  ...d.maybe(percent, { lowStockThreshold: d.of([null, 2, 5]) }),
  ...d.maybe(percent, { minShelfLifeDays: d.int(0, 2) }),
  ...d.maybe(percent / 2, { maxPerReservation: d.of([null, 4, 8]) }),
  ...d.maybe(percent / 2, {
    maxPerCustomer: d.of([null, { quantity: 4, days: 1 }, { quantity: 9, days: 3 }]),
  }),
});

const BATCHES = ['B1', 'B2', 'B3'];

export function receipt(d: Dice, w: World, sku = d.sku(STOCKED)) {
  const { tracking } = w.items[sku];
  const line = { sku, location: anyPlace(d), delta: tracking === 'serial' ? 1 : d.int(1, 9) };
  if (tracking === 'none') return line;
  if (d.chance(tracking === 'serial' ? 65 : 2)) Object.assign(line, { batch: d.of(BATCHES) });
  if (d.chance(6)) return { ...line, lot: mistyped(d, anyLot(d, w, sku) ?? 'L1'), expiresOn: anyDate(d, w) };
  if (tracking === 'lot' && d.chance(30)) return { ...line, lot: anyLot(d, w, sku) };
  return { ...line, lot: newLot(d), expiresOn: anyDate(d, w) };
}

export function anyShelf(d: Dice, w: World) {
  const stocked = w.shelves.filter((shelf) => shelf.onHand > 0);
  const { sku, location, lot, onHand } = d.of(d.chance(80) ? stocked : w.shelves) ?? {
    sku: d.named('plain'),
    onHand: 0,
  };
  const slip = d.of([{ lot: 'typo' }, { lot: undefined }, { sku: anySku(d) }, { expiresOn: anyDate(d, w) }]);
  const batch = d.maybe(w.items[sku].tracking === 'serial' ? 30 : 0, { batch: d.of(BATCHES) });
  return { onHand, line: { sku, location, lot: lot?.code, ...batch, ...d.maybe(6, slip) } };
}

function correction(d: Dice, w: World) {
  const { line, onHand } = anyShelf(d, w);
  const setTo = d.int(0, onHand + 1);
  return d.of([
    { ...line, delta: -d.int(1, onHand + 1) },
    { ...line, delta: -Math.max(1, onHand) },
    { ...line, setTo, expected: d.of([onHand, onHand, null, onHand + 1]) },
    { ...line, setTo, asOf: w.now - d.of([0, 1, 2, 60_000, 3_600_000, DAY, -1]) },
    { ...line, setTo, asOf: d.of(w.shelves.flatMap((shelf) => shelf.moves))?.at ?? w.now },
    { ...receipt(d, w), delta: undefined, setTo: 1, expected: d.int(0, 1) },
  ]);
}

function lotEdit(d: Dice, w: World) {
  const status = d.of(['active', 'active', 'quarantined', 'recalled']);
  const expiresOn = anyDate(d, w);
  const edit = d.of([{ status }, { status }, { expiresOn }, { status, expiresOn }]);
  return {
    edit: { ...edit, ...d.maybe(65, { note: d.of(['', 'Notice 1', 'Notice 2']) }) },
    ...d.maybe(40, { scope: 'warehouse' }),
  };
}

export const recipe = (d: Dice) =>
  d.some(3, () => ({ sku: d.chance(90) ? d.sku(STOCKED) : anySku(d), quantity: d.int(1, 2) }));

export const STOCK_STEPS: Steps = {
  receive: [9, (d, w) => ({ do: 'adjust', lines: d.some(4, () => receipt(d, w)) })],
  correct: [
    9,
    (d, w) => ({
      do: 'adjust',
      // Through JSON, as a request comes, which drops the fields that are undefined.
      lines: JSON.parse(
        JSON.stringify(d.some(d.of([1, 3]), () => (d.chance(85) ? correction(d, w) : receipt(d, w)))),
      ),
      skipRefused: d.chance(30),
    }),
  ],
  transfer: [
    6,
    (d, w) => {
      const { line, onHand } = anyShelf(d, w);
      const lines = d.some(d.of([1, 1, 2]), () => ({
        sku: line.sku,
        lot: line.lot,
        quantity: d.int(1, Math.max(1, onHand)),
      }));
      return {
        do: 'transfer',
        from: line.location ?? 'main',
        to: anyPlace(d),
        lines,
        moveOrders: d.chance(50),
      };
    },
  ],
  editLot: [
    6,
    (d, w) => {
      const sku = d.sku(['lot', 'lot', 'serial']);
      return { do: 'editLot', sku, lot: (d.chance(95) && anyLot(d, w, sku)) || 'typo', ...lotEdit(d, w) };
    },
  ],
  editRecalled: [
    4,
    (d, w, known) => {
      const lot = d.of(w.lots.filter((it) => it.status === 'recalled' && !it.merged));
      return lot
        ? { do: 'editLot', sku: lot.sku, lot: lot.code, ...lotEdit(d, w) }
        : STOCK_STEPS.editLot[1](d, w, known);
    },
  ],
  putLot: [
    2,
    (d, w) => {
      const sku = d.chance(85) ? d.sku(['lot', 'serial']) : anySku(d);
      const { edit, ...editor } = lotEdit(d, w);
      const known = d.of(lotsOf(w, sku));
      const [lot, expiresOn] =
        known && d.chance(25) ? [known.code, known.expiresOn] : [newLot(d), anyDate(d, w)];
      const code = known && d.chance(25) ? mistyped(d, known.code) : lot;
      return { do: 'putLot', sku, lot: code, edit: { expiresOn, ...edit }, ...editor };
    },
  ],
  putItem: [
    4,
    (d) => ({
      do: 'putItem',
      ...d.of([
        { sku: d.sku(STOCKED), edit: settings(d, 40) },
        { sku: anySku(d), edit: settings(d, 40) },
        { sku: d.sku(KITS), edit: { components: d.chance(85) ? recipe(d) : [] } },
        {
          sku: anySku(d),
          edit: d.of([{ tracking: d.of(['none', 'lot', 'serial']) }, { components: recipe(d) }]),
        },
      ]),
    }),
  ],
  setStatus: [
    3,
    (d, w) => {
      const off = d.chance(75) && d.of(Object.keys(w.items).filter((sku) => !isOnSale(w, sku)));
      const edit = d.of([
        { status: 'paused' },
        { status: 'retired' },
        { maxPerCustomer: { quantity: 3, days: 2 } },
      ]);
      return {
        do: 'putItem',
        ...(off ? { sku: off, edit: { status: 'active' } } : { sku: anySku(d), edit }),
      };
    },
  ],
  review: [
    2,
    (_d, w) => ({
      do: 'review',
      lines: w.shelves.filter((it) => it.onHand > 0).map(({ sku, lot }) => ({ sku, lot: lot?.code })),
    }),
  ],
};

// Each of the two below is a round by itself, as the engine decides them alone.

export function batchEdit(d: Dice, w: World) {
  const { edit, ...editor } = lotEdit(d, w);
  const sku = d.chance(92) ? d.named('serial') : anySku(d);
  return { do: 'editBatch', sku, batch: d.of(BATCHES), edit: { status: 'active', ...edit }, ...editor };
}

export function rename(d: Dice, w: World) {
  const sku = d.sku([...STOCKED, ...KITS]);
  if (d.chance(25)) return { do: 'renameItem', sku, to: d.chance(90) ? renamed(sku) : d.sku(STOCKED) };
  const lots = lotsOf(w, d.sku(['lot', 'lot', 'serial']));
  const twinsOf = (lot) => lots.filter((it) => it !== lot && it.expiresOn === lot.expiresOn);
  const lot = d.of(lots.filter((it) => twinsOf(it).length > 0 || d.chance(20))) ?? { sku, code: 'typo' };
  const to = (d.chance(70) && d.of(d.chance(90) ? twinsOf(lot) : lots)?.code) || newLot(d);
  return { do: 'renameLot', sku: lot.sku, lot: lot.code, to, merge: d.chance(90) };
}
