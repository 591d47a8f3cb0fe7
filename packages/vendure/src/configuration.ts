import {
  FulfillmentHandler,
  type FulfillmentProcess,
  type FulfillmentState,
  type Injector,
  LanguageCode,
  type OrderProcess,
  type OrderState,
  type RuntimeVendureConfig,
} from '@vendure/core';
import { Checkout } from './checkout/checkout.js';
import { PRIORITY } from './entities.js';
import { StockholdStrategy } from './figures/strategy.js';
import { EarlierShipments } from './orders/earlier-shipments.js';
import { Fulfillments, HANDLER } from './orders/fulfillments.js';
import { Picks } from './orders/picks.js';
import { Outbox } from './sync/outbox.js';

const english = (value: string) => [{ languageCode: LanguageCode.en, value }];

/** Puts the plug-in's hooks round those that the shop has. */
export function configure(config: RuntimeVendureConfig): RuntimeVendureConfig {
  const { catalogOptions, orderOptions, shippingOptions } = config;
  if (config.dbConnectionOptions.type !== 'postgres')
    throw new Error('StockholdPlugin needs a shop on PostgreSQL.');
  if (orderOptions.orderSellerStrategy.splitOrder)
    throw new Error('StockholdPlugin does not support orders that are split between sellers.');
  // Running migrations and then the server configures the shop twice.
  if (catalogOptions.stockLocationStrategy instanceof StockholdStrategy) return config;

  let injector: Injector;
  const first: OrderProcess<OrderState> = {
    init: (given) => void (injector = given),
    onTransitionStart: (_from, to, { ctx, order }) => injector.get(Checkout).prepare(ctx, order, to),
  };
  const last: OrderProcess<OrderState> = {
    onTransitionStart: (from, to, { ctx, order }) => injector.get(Checkout).guard(ctx, order, from, to),
    onTransitionEnd: (from, to, { ctx, order }) =>
      injector.get(Checkout).afterTransition(ctx, order, from, to),
  };
  const fulfillmentProcess: FulfillmentProcess<FulfillmentState> = {
    async onTransitionEnd(from, to, { ctx, fulfillment, orders }) {
      if (from === 'Created' && to !== 'Cancelled')
        await injector.get(Fulfillments).record(ctx, fulfillment, orders);
      if (from === 'Created' || to !== 'Cancelled') return;
      await injector.get(EarlierShipments).fulfillmentCancelled(ctx, fulfillment, orders);
      const tasks = orders.flatMap(({ code, lines }) =>
        lines.map((line) => ({
          kind: 'order' as const,
          subject: code,
          variantId: line.productVariantId,
          priority: PRIORITY.movement,
        })),
      );
      await injector.get(Outbox).add(ctx, tasks);
    },
  };
  const handler = new FulfillmentHandler({
    code: HANDLER,
    description: english('Name the lots or barcodes that were picked'),
    args: {
      picks: {
        type: 'string',
        required: false,
        label: english('Picked'),
        description: english('On each line a barcode, or "SKU, lot, quantity"'),
        ui: { component: 'textarea-form-input' },
      },
      method: { type: 'string', required: false },
      trackingCode: { type: 'string', required: false },
    },
    async createFulfillment(
      ctx,
      orders,
      lines,
      args: Partial<Record<'picks' | 'method' | 'trackingCode', string>>,
    ) {
      const { picks = '', method = '', trackingCode = '' } = args;
      await injector.get(Picks).ship(ctx, orders, lines, picks);
      return { method, trackingCode };
    },
  });

  catalogOptions.stockLocationStrategy = new StockholdStrategy(catalogOptions.stockLocationStrategy);
  orderOptions.process = [first, ...orderOptions.process, last];
  shippingOptions.process = [...shippingOptions.process, fulfillmentProcess];
  shippingOptions.fulfillmentHandlers = [...shippingOptions.fulfillmentHandlers, handler];
  return config;
}
