import type { Books } from '../books.js';
import { totalsOf } from '../totals.js';
import type { Command } from '../command.js';
import { dateOf } from '../../dates.js';
import { EVERYTHING, gather } from '../reader.js';
import type { Balance } from '../records.js';
import { ANY_TERMS, freeOf, whyUnsellable } from '../sellable.js';
import { byPickRank, type Stock } from '../stock.js';
import { availableOf } from './availability.js';
import { itemView, type ItemView, noSuchItem } from './put-item.js';

export type StockTotals = ReturnType<typeof figuresOf>;
export type BalanceView = ReturnType<typeof balanceView>;
export type StockView = StockTotals & { lots: BalanceView[] };

function figuresOf(books: Books, stock: Stock) {
  const { onHand, unavailable } = totalsOf(books, stock, ANY_TERMS);
  const { sku, safetyStock, shortfall, backordered } = stock.item;
  return {
    sku,
    onHand,
    held: unavailable.held,
    committed: unavailable.committed,
    unsellable: unavailable.expired + unavailable.shortDated + unavailable.quarantined + unavailable.closed,
    safetyStock,
    shortfall,
    backordered,
    available: availableOf(books, stock, ANY_TERMS),
    unavailable,
  };
}

function balanceView({ item }: Stock, balance: Balance) {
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
    available: unsellableBecause ? 0 : freeOf(balance),
    unsellableBecause,
  };
}

/** `limit` bounds the balances listed, never the totals. */
export function readStock(sku: string, limit = Infinity): Command<StockView> {
  return {
    lane: 'read',
    lines: [{ sku }],
    decide(books) {
      const stock = books.findStock(sku);
      if (!stock) return noSuchItem(sku);
      const totals = figuresOf(books, stock);
      const ask = { sku, limit: Math.min(limit, EVERYTHING) };
      if (stock.tracked && books.reader.get('balances', ask) < ask.limit)
        books.reader.deepen('balances', ask);
      const balances = stock.balances.filter((balance) => balance.onHand > 0);
      balances.sort((a, b) => byPickRank(a.lot, b.lot) || a.location.rank - b.location.rank);
      return { ...totals, lots: balances.slice(0, limit).map((balance) => balanceView(stock, balance)) };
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
