import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { ConfigService, type Order, type OrderState, type RequestContext } from '@vendure/core';
import type { EntityManager } from 'typeorm';
import type { Refusal } from '../../../client/src/index.js';
import { Locations } from '../catalogue/locations.js';
import { Database, itemLinksOf, lockOrder, orderLinkOf, saveOrderLink } from '../database.js';
import { type ItemLink, OrderLink, PRIORITY } from '../entities.js';
import { Figures } from '../figures/figures.js';
import { sum } from '../lists.js';
import { OPTIONS, type StockholdOptions } from '../options.js';
import { channelOf } from '../orders/order-facts.js';
import { Stockhold } from '../stockhold.js';
import { addTasks, awaited, Outbox } from '../sync/outbox.js';
import { standingPayments } from './refunds.js';
import { type Cart, confirm, customerOf, hold } from './reservations.js';

const UNAVAILABLE = 'Stock cannot be checked just now. Please try again in a moment.';
/** How long a checkout waits for a variant that is on its way into Stockhold. */
const OPENING_WAIT_MS = 3_000;

/** Why the goods cannot be had. Undefined if Stockhold could not be asked. */
type Verdict = Pick<Refusal, 'detail' | 'shortages'> | null | undefined;

/** The links of an order's variants. Undefined while one of them is not ready. */
type Links = Map<string, ItemLink> | undefined;

/** A payment provider's webhook tells of money that it has taken, which must be recorded before it can go back. */
const isWebhook = (ctx: RequestContext): boolean => ctx.apiType !== 'shop' && !ctx.activeUserId;

/** Holds an order's stock when payment starts, and confirms it when the order is placed. */
@Injectable()
export class Checkout {
  private readonly prepared = new WeakMap<RequestContext, Links>();

  constructor(
    @Inject(OPTIONS) private readonly options: StockholdOptions,
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly outbox: Outbox,
    private readonly locations: Locations,
    private readonly figures: Figures,
    private readonly config: ConfigService,
  ) {}

  /** Before the shop's own guards. Vendure's check of stock would count the shopper's own hold against them. */
  async prepare(ctx: RequestContext, order: Order, to: OrderState): Promise<void> {
    if (to !== 'ArrangingPayment' || order.orderPlacedAt) return;
    const links = await this.lock(this.database.of(ctx), order);
    this.prepared.set(ctx, links);
    this.figures.waive(ctx, links?.keys() ?? []);
  }

  /** After the shop's own guards. Gives the reason if the transition is refused. */
  async guard(
    ctx: RequestContext,
    order: Order,
    from: OrderState,
    to: OrderState,
  ): Promise<string | undefined> {
    if (order.orderPlacedAt) return undefined;
    const { orderPlacedStrategy } = this.config.orderOptions;
    if (order.active && (await orderPlacedStrategy.shouldSetAsPlaced(ctx, from, to, order)))
      return this.place(ctx, order);
    if (to !== 'ArrangingPayment') return undefined;

    const links = this.prepared.get(ctx);
    const verdict = await this.hold(ctx, order, links, true);
    if (verdict === null || isWebhook(ctx)) return undefined;
    if (!verdict?.shortages) return verdict?.detail ?? UNAVAILABLE;
    const productVariantNames = namesOf(order, links!, verdict);
    return ctx.translate('message.cannot-transition-to-payment-due-to-insufficient-stock', {
      productVariantNames,
    });
  }

  async afterTransition(ctx: RequestContext, order: Order, from: OrderState, to: OrderState): Promise<void> {
    const task = { kind: 'order', subject: order.code } as const;
    // Stockhold knows of the payment, so the look that follows it can wait for the worker's next round.
    if (order.orderPlacedAt && from === 'ArrangingPayment') {
      const lines = order.lines.map((line) => ({ ...task, variantId: line.productVariantId }));
      await addTasks(this.database.of(ctx), lines);
    } else if (to !== 'ArrangingPayment' && from !== 'Created') await this.outbox.add(ctx, [task]);
  }

  /** Just before a shopper is charged. Gives the reason if they must not be. */
  async beforePayment(ctx: RequestContext, order: Order): Promise<string | undefined> {
    if (ctx.apiType !== 'shop' || order.orderPlacedAt) return undefined;
    const db = this.database.of(ctx);
    const links = await this.lock(db, order);
    const verdict = await this.hold(ctx, order, links);
    if (!verdict) return verdict === null ? undefined : UNAVAILABLE;
    const reason = reasonOf(order, links!, verdict);
    // A part that was paid earlier, as by a gift card, must not be kept.
    if (standingPayments(order.payments).length > 0) await this.refuse(ctx, order, reason);
    return reason;
  }

  /** The money has been taken by now, so an outage does not stop the order. */
  private async place(ctx: RequestContext, order: Order): Promise<string | undefined> {
    const db = this.database.of(ctx);
    const links = await this.lock(db, order);
    const earlier = (await db.findOneBy(OrderLink, { code: order.code }))?.refusal;
    if (earlier) return this.refuse(ctx, order, earlier);
    const verdict = await this.ask(ctx, order, links, (cart) =>
      this.stockhold.promptly((api) => confirm(api, cart)),
    );
    if (verdict) return this.refuse(ctx, order, reasonOf(order, links!, verdict));
    if (verdict === undefined)
      await saveOrderLink(db, Object.assign(await orderLinkOf(db, order.code), { unconfirmed: true }));
    return undefined;
  }

  /** Vendure ignores a refused transition after a payment, so the worker gives the money back. */
  private async refuse(ctx: RequestContext, order: Order, refusal: string): Promise<string> {
    if (standingPayments(order.payments).length === 0) return refusal;
    const db = this.database.of(ctx);
    await saveOrderLink(db, Object.assign(await orderLinkOf(db, order.code), { refusal }));
    await this.outbox.add(ctx, [{ kind: 'order', subject: order.code }]);
    return refusal;
  }

  private hold(ctx: RequestContext, order: Order, links: Links, first = false): Promise<Verdict> {
    return this.ask(ctx, order, links, (cart) =>
      this.stockhold.promptly((api) => hold(api, cart, this.options.holdSeconds, first)),
    );
  }

  private async ask(
    ctx: RequestContext,
    order: Order,
    links: Links,
    call: (cart: Cart) => Promise<Verdict>,
  ): Promise<Verdict> {
    if (!links) return undefined;
    const kept = order.lines.filter((it) => it.quantity > 0 && links.has(String(it.productVariantId)));
    const lines = [...Map.groupBy(kept, (it) => links.get(String(it.productVariantId))!.sku)].map(
      ([sku, group]) => ({
        sku,
        quantity: sum(group, (it) => it.quantity),
      }),
    );
    if (lines.length === 0) return null;
    const db = this.database.of(ctx);
    const channelId = ctx.apiType === 'shop' ? ctx.channelId : (await channelOf(db, order.id)).id;
    const locations = (await this.locations.ofChannel(db, channelId)).map((it) => it.code);
    if (locations.length === 0) return { detail: 'The channel has no stock location.', shortages: [] };
    return call({ reference: order.code, lines, locations, customer: customerOf(order.customerId) });
  }

  private async lock(db: EntityManager, order: Order): Promise<Links> {
    await lockOrder(db, order.code);
    const ids = order.lines.map((line) => String(line.productVariantId));
    for (const deadline = Date.now() + OPENING_WAIT_MS; ;) {
      const links = new Map([...(await itemLinksOf(db, ids))].filter(([, link]) => link.tracked));
      const others = ids.filter((id) => !links.has(id));
      if (links.values().every((link) => link.levels)) {
        if (others.length === 0) return links;
        // The links are read again, since one may have come, and its task gone, between the two looks.
        const isOpening = (await awaited(db, others, PRIORITY.opening)).size > 0;
        if (!isOpening && !(await itemLinksOf(db, others)).values().some((link) => link.tracked))
          return links;
      }
      if (Date.now() > deadline || this.stockhold.outage !== null) return undefined;
      await sleep(50);
    }
  }
}

/** A shortage of a kit names its component, and then all the lines are named. */
function namesOf(
  { lines }: Order,
  links: Map<string, ItemLink>,
  { shortages = [] }: NonNullable<Verdict>,
): string {
  const isShort = (sku?: string) => shortages.some((it) => it.sku === sku);
  const short = lines.filter((line) => isShort(links.get(String(line.productVariantId))?.sku));
  return (short.length > 0 ? short : lines).map((line) => line.productVariant.name).join(', ');
}

/** Shoppers read it, so it gives none of Stockhold's figures. */
const reasonOf = (order: Order, links: Map<string, ItemLink>, verdict: NonNullable<Verdict>): string =>
  verdict.shortages
    ? `There is no longer enough stock of ${namesOf(order, links, verdict)}.`
    : verdict.detail;
