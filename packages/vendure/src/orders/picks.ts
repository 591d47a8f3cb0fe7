import { Injectable } from '@nestjs/common';
import type { Order, RequestContext } from '@vendure/core';
import { type Client, type Schemas, unwrap } from '../../../client/src/index.js';
import { normalised } from '../catalogue/wanted.js';
import { findReservation } from '../checkout/reservations.js';
import { Database, saveOrderLink } from '../database.js';
import { sum } from '../lists.js';
import { Stockhold } from '../stockhold.js';
import { Fulfillments, type LineInput, unitsOf } from './fulfillments.js';
import { PaidOrder } from './paid-order.js';
import { talliesOf } from './tally.js';

type Pick = Schemas['PickedLine'];

/** Ships the lots that were picked. Stockhold is asked at once, since only it can refuse a recalled one in time. */
@Injectable()
export class Picks {
  constructor(
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly fulfillments: Fulfillments,
  ) {}

  /** Vendure shows the admin what this throws. If Vendure then rolls back, the worker makes the fulfilment. */
  async ship(ctx: RequestContext, orders: Order[], inputs: LineInput[], text: string): Promise<void> {
    if (this.fulfillments.shipped.has(ctx)) return;
    if (orders.length > 1) throw new Error('Fulfil one order at a time.');
    if (this.stockhold.outage !== null)
      throw new Error('Stockhold cannot be reached, so the lots cannot be checked.');
    const { api } = this.stockhold;
    const { order, items, link } = await this.fulfillments.lock(ctx, orders[0]!.code, inputs);
    const reservation = await findReservation(api, order.code);
    const tallies = talliesOf(order, items, link, reservation);
    const asked = tallies
      .map((it) => ({ sku: it.sku, quantity: unitsOf(it.lines, inputs) }))
      .filter((it) => it.quantity > 0);
    if (asked.length === 0) return;
    if (!reservation) throw new Error('Stockhold has no reservation for this order.');

    const paid = new PaidOrder(api, order, items, link, reservation);
    if (!(await paid.catchUp()))
      throw new Error('An earlier shipment of this order is still being recorded. Try again in a moment.');
    await saveOrderLink(this.database.of(ctx), link);
    const lines = await linesOf(api, asked, text);
    await unwrap(api.fulfill(reservation.id, { lines }));
  }
}

async function linesOf(api: Client, asked: Pick[], text: string): Promise<Pick[]> {
  const lines: Pick[] = [];
  const needed = new Map<string, number>();
  for (const line of asked) {
    const item = await unwrap(api.getItem(line.sku));
    const parts = [];
    for (const { sku, quantity } of item.components ?? [{ sku: line.sku, quantity: 1 }]) {
      const { tracking } = item.components ? await unwrap(api.getItem(sku)) : item;
      parts.push({ sku, quantity: quantity * line.quantity, isTracked: tracking !== 'none' });
    }
    if (!parts.some((it) => it.isTracked)) lines.push(line);
    else {
      for (const { sku, quantity, isTracked } of parts) {
        if (isTracked) needed.set(sku, (needed.get(sku) ?? 0) + quantity);
        else lines.push({ sku, quantity });
      }
    }
  }

  const picks: Pick[] = [];
  for (const row of text.split(/[\r\n]+/).filter((it) => it.trim())) {
    const pick = typed(row, needed) ?? (await unwrap(api.scan({ code: row.trim() })));
    const { sku, lot, quantity } = pick;
    if (needed.has(sku) && !lot) throw new Error(`"${row}" names no lot of ${sku}.`);
    if (needed.has(sku)) picks.push({ sku, lot, quantity });
    else if (!lines.some((it) => it.sku === sku)) throw new Error(`${sku} is not in this fulfilment.`);
  }
  for (const [sku, quantity] of needed) {
    const picked = sum(picks, (it) => (it.sku === sku ? it.quantity : 0));
    if (picked !== quantity)
      throw new Error(`The fulfilment has ${quantity} of ${sku}, and ${picked} were picked.`);
  }
  return [...lines, ...picks];
}

/** `SKU, lot` or `SKU, lot, quantity`. Null for anything else, which may be a barcode. */
function typed(row: string, needed: Map<string, number>): Pick | null {
  const text = normalised(row);
  const sku = [...needed.keys()].find((it) => text.startsWith(it) && /^\s*[,\t]/.test(text.slice(it.length)));
  if (sku === undefined) return null;
  const [, lot, count = '1', ...rest] = text
    .slice(sku.length)
    .split(/[,\t]/)
    .map((it) => it.trim());
  if (!/^[1-9]\d*$/.test(count) || rest.length > 0)
    throw new Error(`"${row}" should be a SKU, a lot and a quantity.`);
  return { sku, lot, quantity: Number(count) };
}
