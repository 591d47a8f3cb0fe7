import { Channel, FulfillmentLine, type ID, Order, OrderLine } from '@vendure/core';
import type { EntityManager } from 'typeorm';
import { sum } from '../lists.js';

export interface LineFacts {
  id: ID;
  variantId: string;
  quantity: number;
  /** In fulfilments that stand. */
  shipments: { fulfillmentId: string; quantity: number }[];
}

export interface OrderFacts extends Pick<Order, 'id' | 'code' | 'state' | 'customerId'> {
  isPlaced: boolean;
  channel: Channel;
  lines: LineFacts[];
}

const STANDS = `fulfillment.state NOT IN ('Created', 'Cancelled')`;

export const shippedOf = (line: LineFacts): number => sum(line.shipments, (it) => it.quantity);

/** Every order is in the default channel too. */
const ownChannel = (channels: Channel[]): Channel =>
  channels.find((it) => it.code !== '__default_channel__') ?? channels[0]!;

const withChannels = (db: EntityManager) =>
  db
    .createQueryBuilder(Order, 'order')
    .select(['order.id', 'order.code', 'order.state', 'order.customerId', 'order.orderPlacedAt'])
    .innerJoinAndSelect('order.channels', 'channel');

export const channelOf = async (db: EntityManager, id: ID): Promise<Channel> =>
  ownChannel((await withChannels(db).where({ id }).getOneOrFail()).channels);

interface Row {
  id: ID;
  variantId: ID;
  quantity: number;
  fulfillmentId: ID | null;
  shipped: number;
}

export async function readOrder(db: EntityManager, code: string): Promise<OrderFacts | null> {
  const order = await withChannels(db).where({ code }).getOne();
  if (!order) return null;
  const { id, state, customerId } = order;
  // One statement, so that quantities and fulfilments are of one instant.
  const rows = await db
    .createQueryBuilder(OrderLine, 'line')
    .leftJoin(FulfillmentLine, 'part', 'part.orderLineId = line.id')
    .leftJoin('part.fulfillment', 'fulfillment', STANDS)
    .select('line.id', 'id')
    .addSelect('line.productVariantId', 'variantId')
    .addSelect('line.quantity', 'quantity')
    .addSelect('fulfillment.id', 'fulfillmentId')
    .addSelect('part.quantity', 'shipped')
    .where('line.order = :id', { id })
    .orderBy({ 'line.createdAt': 'ASC', 'line.id': 'ASC' })
    .getRawMany<Row>();
  const lines = [...Map.groupBy(rows, (row) => row.id).values()].map((parts) => {
    const { id, variantId, quantity } = parts[0]!;
    const shipments = parts
      .filter((it) => it.fulfillmentId !== null)
      .map((it) => ({ fulfillmentId: String(it.fulfillmentId), quantity: it.shipped }));
    const line = { id, variantId: String(variantId), quantity, shipments };
    // A shop's own process may cancel an order and leave its lines.
    return state === 'Cancelled' ? { ...line, quantity: Math.min(quantity, shippedOf(line)) } : line;
  });
  const isPlaced = Boolean(order.orderPlacedAt);
  return { id, code, state, customerId, isPlaced, channel: ownChannel(order.channels), lines };
}

/** The lines that are paid for and have units left to ship, oldest first. */
export async function openOrders(
  db: EntityManager,
  variantIds?: ID[],
): Promise<{ code: string; variantId: ID }[]> {
  const shipped = db
    .createQueryBuilder(FulfillmentLine, 'part')
    .innerJoin('part.fulfillment', 'fulfillment', STANDS)
    .select('coalesce(sum(part.quantity), 0)')
    .where('part.orderLineId = "line"."id"');
  const query = db
    .createQueryBuilder(OrderLine, 'line')
    .innerJoin('line.order', 'order', `order.orderPlacedAt IS NOT NULL AND order.state <> 'Cancelled'`)
    .select('order.code', 'code')
    .addSelect('line.productVariantId', 'variantId')
    .where(`line.quantity > (${shipped.getQuery()})`, shipped.getParameters())
    .orderBy('order.orderPlacedAt');
  if (variantIds) query.andWhere('line.productVariantId = ANY(:variantIds)', { variantIds });
  return query.getRawMany();
}
