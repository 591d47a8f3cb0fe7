import { LIMITS } from '../limits.js';
import { Refusal } from '../refusal.js';
import type { Books } from './books.js';
import { type Command, Created, dryRun } from './command.js';
import type { EventType, Line, Order } from './records.js';

/** Units that an order would have from elsewhere, lose, or gain. */
type Units = Record<'moved' | 'short' | 'covered', number>;

export interface AffectedOrder extends Pick<Order, 'id' | 'reference' | 'status'> {
  lines: ({ sku: string } & Units)[];
}

/** Its figures count orders. */
export interface Preview extends Units {
  orders: AffectedOrder[];
  complete: boolean;
}

/** What one order would be told. */
type Notice = Omit<AffectedOrder, 'lines'> & { effect: keyof Units; lines: Line[] };

export interface Effects {
  notices: Notice[];
  complete: boolean;
}

const EFFECT_OF: Partial<Record<EventType, keyof Units>> = {
  'reservation.reallocated': 'moved',
  'reservation.short': 'short',
  'reservation.covered': 'covered',
};

/** What the events from `first` on say of orders. */
export function effectsSince(books: Books, first: number, skus: Iterable<string>): Effects {
  const notices = books.events.slice(first).flatMap(({ type, data }): Notice | [] => {
    const effect = EFFECT_OF[type];
    const { id, reference, status, lines } = data as Notice;
    return effect ? { id, reference, status, effect, lines } : [];
  });
  return { notices, complete: [...skus].every((sku) => !books.stocks.get(sku)?.item.unsettled) };
}

/** Lists the worst off first: those left short, and among them the paid. */
export function previewOf({ notices, complete }: Effects): Preview {
  const orders = [...Map.groupBy(notices, (it) => it.id).values()].map((own): AffectedOrder => {
    const lines = new Map<string, AffectedOrder['lines'][number]>();
    for (const { effect, lines: told } of own) {
      for (const { sku, quantity } of told)
        lines.getOrInsert(sku, { sku, moved: 0, short: 0, covered: 0 })[effect] += quantity;
    }
    const { id, reference, status } = own[0]!;
    return { id, reference, status, lines: [...lines.values()] };
  });
  const has = (effect: keyof Units) => (order: AffectedOrder) => order.lines.some((it) => it[effect] > 0);
  const count = (effect: keyof Units) => orders.filter(has(effect)).length;
  const harm = (order: AffectedOrder) =>
    2 * Number(has('short')(order)) + Number(order.status === 'confirmed');
  orders.sort((a, b) => harm(b) - harm(a) || (a.id < b.id ? -1 : 1));
  return {
    moved: count('moved'),
    short: count('short'),
    covered: count('covered'),
    orders: orders.slice(0, LIMITS.listedOrders),
    complete,
  };
}

/** The command itself, or a dry run of it whose answer also says what would become of orders. */
export function previewedIf<Result extends object>(
  isDryRun: boolean | undefined,
  command: Command<Result>,
): Command<Result & { preview?: Preview }> {
  if (!isDryRun) return command;
  return dryRun({
    ...command,
    decide(books) {
      const first = books.events.length;
      const outcome = command.decide(books);
      if (outcome instanceof Refusal) return outcome;
      const skus = new Set(command.lines.map((line) => line.sku));
      const result = outcome instanceof Created ? outcome.result : outcome;
      return { ...result, preview: previewOf(effectsSince(books, first, skus)) };
    },
  });
}
