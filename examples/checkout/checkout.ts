import {
  type Client,
  RefusedError,
  type Reservation,
  type Result,
  type Schemas,
  unwrap,
} from 'stockhold/client';
import type { Payment, PaymentProvider } from './payment-provider.js';

/** A checkout with no state of its own: an order is to be shipped when its reservation is confirmed. */
export class Checkout {
  constructor(
    private readonly stockhold: Client,
    private readonly payments: PaymentProvider,
  ) {}

  /** The shopper pressed "Pay", perhaps twice. */
  async start(cartId: string, lines: Schemas['Line'][]) {
    const { data: hold, refusal } = await this.hold(cartId, lines);
    if (refusal?.code === 'insufficient_stock') return { soldOut: refusal.shortages };
    if (refusal) throw new RefusedError(refusal);

    // One payment for each version of the cart, however many clicks asked for it.
    const metadata = { reservationId: hold.id, version: hold.version };
    const payment = await this.payments.create(`${hold.id}-${hold.version}`, metadata);
    return { paymentId: payment.id, payBy: hold.expiresAt };
  }

  /** The provider has taken the money. It may say so twice, or long after the hold ran out. */
  async paid({ id, metadata: { reservationId, version } }: Payment): Promise<void> {
    const { refusal } = await this.stockhold.confirm(reservationId, { expectedVersion: version });
    switch (refusal?.code) {
      case undefined:
        return;
      case 'stale_version':
        // The cart has changed since; its hold stays for the payment that matches it.
        return this.payments.refund(id);
      case 'reservation_expired':
      case 'reference_in_use':
      case 'insufficient_stock':
      case 'invalid_state':
        // Released first, so that a repeat of this webhook cannot confirm what has been refunded.
        await unwrap(this.stockhold.release(reservationId));
        return this.payments.refund(id);
      default:
        throw new RefusedError(refusal!);
    }
  }

  /** A cart has one live reservation, because its id is the reference. */
  private async hold(cartId: string, lines: Schemas['Line'][]): Promise<Result<Reservation>> {
    const result = await this.stockhold.reserve({ reference: cartId, lines });
    if (result.refusal?.code !== 'reference_in_use') return result;
    const existing = await this.stockhold.getReservation(result.refusal.reservationId);
    return existing.data?.status === 'held'
      ? this.stockhold.changeLines(existing.data.id, { lines })
      : existing;
  }
}
