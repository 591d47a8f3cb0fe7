import Fastify from 'fastify';
import { Webhook } from 'standardwebhooks';
import type { Client, Schemas } from 'stockhold/client';
import { Checkout } from './checkout.js';
import type { Payment, PaymentProvider } from './payment-provider.js';

/** The two routes that a shop needs. A real one takes the cart from the shopper's session. */
export function createShop(stockhold: Client, payments: PaymentProvider) {
  const checkout = new Checkout(stockhold, payments);
  const shop = Fastify();

  shop.post<{ Params: { id: string }; Body: Schemas['Cart'] }>('/carts/:id/pay', async (request, reply) => {
    const started = await checkout.start(request.params.id, request.body.lines);
    return reply.code(started.soldOut ? 409 : 200).send(started);
  });

  // Anything thrown becomes a 500, upon which a provider sends the webhook again.
  shop.post<{ Body: string }>('/payment-webhook', async ({ body, headers }, reply) => {
    const payment = new Webhook(payments.webhookSecret).verify(body, headers as Record<string, string>);
    await checkout.paid(payment as Payment);
    return reply.code(204).send();
  });

  return shop;
}
