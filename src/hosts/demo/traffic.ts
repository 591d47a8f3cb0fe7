import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, Reservation } from '../../../packages/client/src/index.js';
import { POPULAR, restock } from './pharmacy.js';

type Fate = 'ships' | 'waits' | 'cancels' | 'abandons';

/** What becomes of each cart, in turn. */
const FATES: Fate[] = ['ships', 'abandons', 'ships', 'waits', 'ships', 'cancels', 'ships', 'abandons'];

/** So that there is a history, holds included that expire at once, by the time someone looks. */
const OPENING_CARTS = 40;

/** Shoppers and a warehouse at work. A visitor may change anything meanwhile, so a refusal only ends that cart. */
export class Traffic {
  private carts = 0;

  constructor(
    private readonly shop: Client,
    private readonly warehouse: Client,
  ) {}

  async open(): Promise<void> {
    await Promise.all(Array.from({ length: OPENING_CARTS }, () => this.cart(1, () => Promise.resolve())));
  }

  /** Ends once `signal` is aborted and the calls in hand are answered. */
  async run(signal: AbortSignal, onError: (error: unknown) => void): Promise<void> {
    const about = (seconds: number) => sleep(randomInt(seconds * 500, seconds * 1500), undefined, { signal });
    const report = (error: unknown) => {
      if (!signal.aborted) onError(error);
    };
    const live = new Set<Promise<unknown>>();
    while (!signal.aborted) {
      const cart: Promise<unknown> = this.cart(randomInt(20, 90), about)
        .catch(report)
        .finally(() => live.delete(cart));
      live.add(cart);
      await about(2).catch(report);
    }
    await Promise.all(live);
  }

  private async cart(patienceSeconds: number, about: (seconds: number) => Promise<void>): Promise<void> {
    const number = this.carts++;
    const fate = FATES[number % FATES.length]!;
    const skus = new Set(Array.from({ length: randomInt(1, 4) }, () => POPULAR[randomInt(POPULAR.length)]!));
    const { data: hold, refusal } = await this.shop.reserve({
      reference: `order-${1001 + number}`,
      lines: [...skus].map((sku) => ({ sku, quantity: randomInt(1, 4) })),
      ttlSeconds: fate === 'abandons' ? patienceSeconds : undefined,
    });
    if (refusal?.code === 'insufficient_stock') {
      for (const { sku } of refusal.shortages) await restock(this.warehouse, sku);
    }
    if (!hold || fate === 'abandons') return;

    await about(10);
    if (fate === 'cancels') {
      await this.shop.release(hold.id);
      return;
    }
    await this.shop.confirm(hold.id);
    if (fate === 'waits') return;

    await about(20);
    const { data: order } = await this.warehouse.getReservation(hold.id);
    if (order?.status === 'confirmed') await this.warehouse.fulfill(order.id, { lines: pickList(order) });
  }
}

const pickList = ({ lines }: Reservation) =>
  lines
    .flatMap((line) => line.allocations)
    .map(({ sku, lot, location, quantity }) => ({ sku, lot, location, quantity }));
