import { Inject, Injectable } from '@nestjs/common';
import { ChannelService, type RequestContext } from '@vendure/core';
import { type Reservation, RefusedError, unwrap } from '../../../client/src/index.js';
import { Locations } from '../catalogue/locations.js';
import { Refunds } from '../checkout/refunds.js';
import { type Cart, confirm, customerOf, findReservation, hold } from '../checkout/reservations.js';
import { Database, itemLinksOf, orderLinkOf, saveOrderLink, tryLock } from '../database.js';
import type { OrderLink, Task, TaskData } from '../entities.js';
import { OPTIONS, type StockholdOptions } from '../options.js';
import { isRefusal, Problem, Stockhold } from '../stockhold.js';
import { Fulfillments } from './fulfillments.js';
import { Notes } from './notes.js';
import { type OrderFacts, readOrder } from './order-facts.js';
import { PaidOrder, type Shop } from './paid-order.js';
import { talliesOf } from './tally.js';

/** In these an unpaid order has no claim to stock. */
export const NOT_PAYING = ['Created', 'Draft', 'AddingItems', 'Cancelled'];
/** A refusal that passes by itself, as during a rename, is not worth a note. */
const QUIET_ATTEMPTS = 2;
/** Far more than an order needs. A fault must not keep the worker from other orders. */
const STEPS = 500;

/** Brings an order and its reservation into agreement, whatever has happened to either. */
@Injectable()
export class OrderSync {
  constructor(
    @Inject(OPTIONS) private readonly options: StockholdOptions,
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly locations: Locations,
    private readonly fulfillments: Fulfillments,
    private readonly refunds: Refunds,
    private readonly notes: Notes,
    private readonly channels: ChannelService,
  ) {}

  /** Takes the tasks of one order. Gives false if a request has the order just now. */
  async sync(tasks: Task[]): Promise<boolean> {
    const code = tasks[0]!.subject;
    const news = Object.assign({}, ...tasks.map((task) => task.data)) as TaskData;
    const tells = tasks.some((task) => task.attempts >= QUIET_ATTEMPTS);
    for (let step = 0; step < STEPS; step++) {
      const outcome = await this.database.transaction((ctx) => this.lockedStep(ctx, code, news, tells));
      if (outcome instanceof Error) throw outcome;
      if (outcome !== 'again') return outcome === 'done';
    }
    throw new Error(`The order and its reservation still differ after ${STEPS} steps.`);
  }

  /** A refusal is returned, so that what the step has learnt is committed. */
  private async lockedStep(transaction: RequestContext, code: string, news: TaskData, tells: boolean) {
    const db = this.database.of(transaction);
    if (!(await tryLock(db, `order ${code}`))) return 'busy';
    const order = await readOrder(db, code);
    if (!order) return this.forget(code);
    // With its zones, which Vendure needs whenever it loads an order.
    const ctx = transaction.copy(await this.channels.getChannelFromToken(order.channel.token));
    const link = await orderLinkOf(db, code);
    const before = JSON.stringify(link);
    const outcome = await this.step(ctx, order, link, news).then(
      (acted) => (acted ? 'again' : 'done'),
      async (error: unknown) => {
        if (!isRefusal(error)) throw error;
        if (tells) await this.notes.add(ctx, order, link, error.message);
        return error;
      },
    );
    if (JSON.stringify(link) !== before) await saveOrderLink(db, link);
    return outcome;
  }

  private async forget(code: string): Promise<'done'> {
    const { api } = this.stockhold;
    const reservation = await findReservation(api, code);
    if (reservation?.status === 'held') await unwrap(api.release(reservation.id, {}));
    // Releasing it would be a guess: Vendure's database may have been restored, and the buyer is still waiting.
    if (reservation?.status === 'confirmed')
      throw new Problem('Stockhold has it as paid, and Vendure has no such order.');
    return 'done';
  }

  private async step(
    ctx: RequestContext,
    order: OrderFacts,
    link: OrderLink,
    news: TaskData,
  ): Promise<boolean> {
    const { api } = this.stockhold;
    const db = this.database.of(ctx);
    const reservation = await findReservation(api, order.code);
    if (link.refusal !== null || (!order.isPlaced && NOT_PAYING.includes(order.state))) {
      await this.release(reservation);
      if (link.refusal !== null) await this.refunds.undo(ctx, order, link);
      return false;
    }

    const items = await itemLinksOf(
      db,
      order.lines.map((line) => line.variantId),
    );
    const locations = (await this.locations.ofChannel(db, order.channel.id)).map((it) => it.code);
    const shop: Shop = {
      note: (text) => this.notes.add(ctx, order, link, text),
      fulfill: (lines) => this.fulfillments.create(ctx, lines, order, news.shipmentReference),
      cancelFulfillment: (id) => this.fulfillments.cancel(ctx, id),
    };
    if (order.isPlaced && reservation && reservation.status !== 'held') {
      link.unconfirmed = false;
      return new PaidOrder(api, order, items, link, reservation).step(shop, locations, news);
    }

    const tallies = talliesOf(order, items, link);
    const lines = tallies
      .map(({ sku, wanted }) => ({ sku, quantity: wanted }))
      .filter((it) => it.quantity > 0);
    const cart: Cart = { reference: order.code, lines, locations, customer: customerOf(order.customerId) };
    if (!order.isPlaced) {
      // Vendure rolled back after the confirm. The order is still waiting for its payment.
      if (reservation?.status !== 'confirmed') return false;
      await this.release(reservation);
      if (lines.length > 0) await hold(api, cart, this.options.holdSeconds);
      return false;
    }
    if (lines.length === 0) return this.release(reservation).then(() => false);
    if (tallies.every((it) => link.agreed[it.variantId] === it.wanted && it.unsent === 0)) {
      await shop.note('The order was released there. Cancel it here to match.');
      return false;
    }
    if (tallies.some((it) => link.agreed[it.variantId] != null)) {
      for (const { variantId } of tallies) link.agreed[variantId] = null;
      return true;
    }

    // Goods that have left, and orders older than the plug-in, are owed whatever the stock.
    const isLate = link.unconfirmed && link.parcels.length === 0;
    const refusal = await confirm(api, cart, !isLate);
    if (refusal && !isLate) throw new RefusedError(refusal);
    const skus = refusal?.shortages?.map((it) => it.sku).join(', ');
    if (refusal) link.refusal = skus ? `There is no longer enough stock of ${skus}.` : refusal.detail;
    return true;
  }

  private async release(reservation: Reservation | undefined): Promise<void> {
    if (reservation && reservation.status !== 'fulfilled')
      await unwrap(this.stockhold.api.release(reservation.id, {}));
  }
}
