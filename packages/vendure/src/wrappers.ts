import { Injectable } from '@nestjs/common';
import { ConfigService, StockLocationService } from '@vendure/core';
import { Checkout } from './checkout/checkout.js';
import { Outbox } from './sync/outbox.js';

/** Wraps the two public methods at which Vendure has no hook. */
@Injectable()
export class Wrappers {
  private readonly undo = new DisposableStack();

  constructor(
    private readonly config: ConfigService,
    private readonly stockLocations: StockLocationService,
    private readonly checkout: Checkout,
    private readonly outbox: Outbox,
  ) {}

  start(): void {
    // Nothing else runs, for every payment method, between the request and the charge.
    for (const handler of this.config.paymentOptions.paymentMethodHandlers) {
      const charge = handler.createPayment.bind(handler);
      handler.createPayment = async (ctx, order, amount, ...rest) => {
        const errorMessage = await this.checkout.beforePayment(ctx, order);
        if (errorMessage === undefined) return charge(ctx, order, amount, ...rest);
        return { method: handler.code, amount, state: 'Declined', errorMessage, metadata: {} };
      };
      // A handler outlives the application, and may serve another in the same process.
      this.undo.defer(() => (handler.createPayment = charge));
    }

    // The event of a deletion does not say where the stock is to go.
    const remove = this.stockLocations.delete.bind(this.stockLocations);
    this.stockLocations.delete = async (ctx, input) => {
      const response = await remove(ctx, input);
      const [result, { id, transferToLocationId: to }]: [string, typeof input] = [response.result, input];
      if (result === 'DELETED' && to)
        await this.outbox.add(ctx, [{ kind: 'move', subject: id, data: { at: String(id), to: String(to) } }]);
      return response;
    };
  }

  stop(): void {
    this.undo.dispose();
  }
}
