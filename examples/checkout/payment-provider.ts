import { randomBytes, randomUUID } from 'node:crypto';
import { Webhook } from 'standardwebhooks';

export interface Payment {
  id: string;
  status: 'open' | 'paid' | 'refunded';
  metadata: { reservationId: string; version: number };
}

/** Stands in for a real provider. As with those, creating and refunding are safe to repeat. */
export class PaymentProvider {
  readonly webhookSecret = `whsec_${randomBytes(24).toString('base64')}`;
  private readonly byKey = new Map<string, Payment>();
  private readonly byId = new Map<string, Payment>();

  async create(idempotencyKey: string, metadata: Payment['metadata']): Promise<Payment> {
    const payment = this.byKey.get(idempotencyKey) ?? { id: randomUUID(), status: 'open', metadata };
    this.byKey.set(idempotencyKey, payment);
    this.byId.set(payment.id, payment);
    return payment;
  }

  async refund(id: string): Promise<void> {
    this.get(id).status = 'refunded';
  }

  get(id: string): Payment {
    const payment = this.byId.get(id);
    if (!payment) throw new Error(`There is no payment ${id}.`);
    return payment;
  }

  /** The shopper pays, and the shop's webhook is told. Calling it again repeats the webhook. */
  async pay(id: string, webhookUrl: string): Promise<Response> {
    const payment = this.get(id);
    if (payment.status === 'open') payment.status = 'paid';
    const body = JSON.stringify(payment);
    const now = new Date();
    const headers = {
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(this.webhookSecret).sign(id, now, body),
    };
    return fetch(webhookUrl, { method: 'POST', headers, body });
  }
}
