import type { Command } from '../../src/inventory/command.js';
import { adjust } from '../../src/inventory/commands/adjust.js';
import { confirm } from '../../src/inventory/commands/confirm.js';
import { putItem } from '../../src/inventory/commands/put-item.js';
import { readReservations } from '../../src/inventory/commands/read-reservations.js';
import { readStock } from '../../src/inventory/commands/read-stock.js';
import { reserve } from '../../src/inventory/commands/reserve.js';
import { Refusal } from '../../src/refusal.js';
import { linesOf } from '../support/api.js';
import { Memory } from './memory.js';

export { linesOf };

export interface Row {
  /** A command, or a way to make one from the answers that earlier rows kept. */
  do: Command<unknown> | ((kept: Record<string, any>) => Command<unknown>);
  /** Seconds that pass before it. The first row runs at 09:00 UTC on 2031-03-01. */
  after?: number;
  /** The client that sends it. */
  by?: string;
  /** Keeps the answer under this name. */
  as?: string;
  /** The refusal's code. Without it, the command must succeed. */
  refused?: string;
  /** Part of the answer, or of the refusal's facts and `detail`. */
  gives?: unknown;
  /** The types of all its events, in order. */
  events?: string[];
  /** The kinds of all its movements, in order. */
  movements?: string[];
}

/** A test that runs its rows in order, from no items and the locations main, north, closed and quarantine. */
export function table(name: string, rows: (Row | Row[])[]) {
  test(name, () => {
    const [memory, kept] = [new Memory(), {}];
    for (const [at, entry] of rows.entries()) {
      for (const { do: command, after, by = 'shop', as, refused, ...expected } of [entry].flat()) {
        if (after) memory.wait(after);
        const { answer, events, movements } = memory.run(
          typeof command === 'function' ? command(kept) : command,
          by,
        );
        const refusal = answer instanceof Refusal ? answer : undefined;
        const gives = refusal ? { detail: refusal.detail, ...refusal.facts } : answer;
        const effects = { events: events.map((it) => it.type), movements: movements.map((it) => it.kind) };
        // The row's number is part of the value so that a failure shows it.
        const row = `row ${at + 1}`;
        expect({ [row]: { refused: refusal?.code, gives, ...effects } }).toMatchObject({
          [row]: { refused, ...expected },
        });
        if (as) kept[as] = answer;
      }
    }
  });
}

export const MINUTE = 60;
export const DAY = 86_400;

export const ADMIN = { scope: 'admin' };
export const WAREHOUSE = { scope: 'warehouse' };

export const receive = (...lines) => adjust({ reason: 'received', lines });
export const correct = (...lines) => adjust({ reason: 'correction', lines });

/** A hold lasts half an hour unless `options` says otherwise. */
export const hold = (quantities: Record<string, number>, options = {}) =>
  reserve({ lines: linesOf(quantities), ...options }, 30 * MINUTE);

/** Rows that make an item and receive its stock: units at main, or lines of a receipt. */
export function item(sku: string, settings = {}, stock: number | object[] = []): Row[] {
  const lines = typeof stock === 'number' ? [{ delta: stock }] : stock;
  const receipts = lines.map((line) => ({ do: receive({ sku, ...line }) }));
  return [{ do: putItem(sku, settings) }, ...receipts];
}

/** Rows that reserve and pay, and keep the order as `as`. */
export const paid = (as: string, quantities: Record<string, number>, options = {}): Row[] => [
  { do: hold(quantities, options), as },
  { do: (kept) => confirm(kept[as]) },
];

/** A row that checks some of an item's figures. */
export const stock = (sku: string, gives: object): Row => ({ do: readStock(sku, 1000), gives });

/** A row that checks part of a kept reservation, as it is now. */
export const order = (name: string, gives: object): Row => ({
  do: (kept) => readReservations([kept[name].id]),
  gives: [gives],
});
