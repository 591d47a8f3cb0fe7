import type { Books } from '../books.js';
import { totalsOf } from '../totals.js';
import type { Command } from '../command.js';
import { dateOf } from '../../dates.js';
import { dueGroupsOf, unitsIn } from '../due.js';
import { gather, idsOf, type PickRank } from '../reader.js';
import type { Balance } from '../records.js';
import { freeOf, senderTerms, whyUnsellable } from '../sellable.js';
import { byPickRank, type Stock } from '../stock.js';
import { availableOf } from './availability.js';
import { itemView, type ItemView, noSuchItem } from './put-item.js';

export type StockTotals = ReturnType<typeof figuresOf>;
export type BalanceView = ReturnType<typeof balanceView>;
/** A balance's place in the list. */
type Position = PickRank & { rank: number };
export type StockView = StockTotals & { lots: BalanceView[]; next: Position | null };

function figuresOf(books: Books, stock: Stock) {
  const terms = senderTerms(books);
  const { onHand, unavailable } = totalsOf(books, stock, terms);
  const { sku, safetyStock, shortfall, backordered } = stock.item;
  const { expired, shortDated, quarantined, closed, inTransit } = unavailable;
  const due = dueGroupsOf(books, stock).filter((it) => terms.allowed?.has(it.location.code) ?? true);
  return {
    sku,
    onHand,
    held: unavailable.held,
    committed: unavailable.committed,
    unsellable: expired + shortDated + quarantined + closed + inTransit,
    safetyStock,
    shortfall,
    backordered,
    incoming: unitsIn(due),
    expectedOn: dateOf(due[0]?.expectedOn ?? null),
    available: availableOf(books, stock, terms),
    unavailable,
  };
}

function balanceView({ item, onSale }: Stock, balance: Balance) {
  const { location, lot, onHand, held, committed } = balance;
  const unsellableBecause = whyUnsellable(balance, item.minShelfLifeDays);
  return {
    location: location.code,
    lot: lot?.code ?? null,
    expiresOn: dateOf(lot?.expiresOn ?? null),
    status: lot?.status ?? ('active' as const),
    onHand,
    held,
    committed,
    available: unsellableBecause || !onSale ? 0 : freeOf(balance),
    unsellableBecause,
  };
}

const positionOf = ({ lot, location }: Balance): Position => ({
  expiresOn: lot?.expiresOn ?? null,
  number: lot?.number ?? 0,
  rank: location.rank,
});
const byPosition = (a: Position, b: Position): number => byPickRank(a, b) || a.rank - b.rank;
/** Before the year 1. */
const START: PickRank = { expiresOn: -800_000, number: 0 };

/** `limit` bounds the balances listed, never the totals. */
export function readStock(sku: string, limit: number, after: Position | null = null): Command<StockView> {
  return {
    lane: 'read',
    lines: [{ sku }],
    decide(books) {
      const stock = books.findStock(sku);
      if (!stock) return noSuchItem(sku);
      const totals = figuresOf(books, stock);
      const { allowed } = senderTerms(books);
      const { expiresOn, number } = after ?? START;
      const locations = allowed && idsOf([...allowed].map((code) => books.locations.get(code)!));
      const ask = { sku, expiresOn, number, locations, limit: limit + 1 };
      if (stock.tracked && books.reader.get('balances', ask) < ask.limit)
        books.reader.deepen('balances', ask);

      const balances = stock.balances
        .filter((it) => it.onHand > 0 && (allowed?.has(it.location.code) ?? true))
        .map((balance) => ({ balance, position: positionOf(balance) }))
        .filter(({ position }) => !after || byPosition(position, after) > 0)
        .sort((a, b) => byPosition(a.position, b.position));
      return {
        ...totals,
        lots: balances.slice(0, limit).map(({ balance }) => balanceView(stock, balance)),
        next: balances.length > limit ? balances[limit - 1]!.position : null,
      };
    },
  };
}

export function readItem(sku: string): Command<ItemView> {
  return {
    lane: 'read',
    lines: [{ sku }],
    isolated: true,
    decide(books) {
      const stock = books.findStock(sku);
      return stock ? itemView(stock.item, books.now) : noSuchItem(sku);
    },
  };
}

/** One that has been renamed since it was listed is left out. */
export function readItems(skus: string[]): Command<(ItemView & { stock: StockTotals })[]> {
  return {
    lane: 'read',
    lines: skus.map((sku) => ({ sku })),
    decide(books) {
      const items: (ItemView & { stock: StockTotals })[] = [];
      gather(skus, (sku) => {
        const stock = books.findStock(sku);
        if (stock) items.push({ ...itemView(stock.item, books.now), stock: figuresOf(books, stock) });
      });
      return items;
    },
  };
}
