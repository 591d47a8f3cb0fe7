import { Injectable } from '@nestjs/common';
import { isGraphQlErrorResult, OrderService, type Payment, type RequestContext } from '@vendure/core';
import type { OrderLink } from '../entities.js';
import { sum } from '../lists.js';
import { Notes } from '../orders/notes.js';
import type { OrderFacts } from '../orders/order-facts.js';
import { Problem } from '../stockhold.js';

const unrefunded = ({ amount, refunds }: Payment): number =>
  amount -
  sum(
    refunds.filter((it) => it.state !== 'Failed'),
    (it) => it.total,
  );

export const standingPayments = (payments: Payment[]): Payment[] =>
  payments.filter((it) => it.state === 'Authorized' || (it.state === 'Settled' && unrefunded(it) > 0));

/** Cancels an order that was paid for and cannot be honoured, and gives the money back. */
@Injectable()
export class Refunds {
  constructor(
    private readonly orders: OrderService,
    private readonly notes: Notes,
  ) {}

  async undo(ctx: RequestContext, order: OrderFacts, link: OrderLink): Promise<void> {
    const reason = link.refusal!;
    if (order.state !== 'Cancelled') {
      const result = await this.orders.cancelOrder(ctx, { orderId: order.id, reason, cancelShipping: true });
      if (isGraphQlErrorResult(result))
        throw new Problem(`The order could not be cancelled: ${result.message}`);
    }
    await this.notes.add(
      ctx,
      order,
      link,
      `${reason} The order is cancelled, and its payment goes back.`,
      true,
    );

    for (const payment of standingPayments(await this.orders.getOrderPayments(ctx, order.id))) {
      const { id: paymentId } = payment;
      const result =
        payment.state === 'Authorized'
          ? await this.orders.cancelPayment(ctx, paymentId)
          : await this.orders.refundOrder(ctx, {
              paymentId,
              amount: unrefunded(payment),
              reason,
            });
      const failure = isGraphQlErrorResult(result)
        ? result.message
        : result.state === 'Failed' && 'the refund failed';
      if (failure) throw new Problem(`Payment ${paymentId} could not be given back: ${failure}.`);
      if ('state' in result && result.state === 'Pending')
        await this.notes.add(
          ctx,
          order,
          link,
          `The refund of payment ${paymentId} is pending. See that it is paid out.`,
        );
    }
  }
}
