import { Injectable } from '@nestjs/common';
import { OrderService, type RequestContext } from '@vendure/core';
import type { OrderLink } from '../entities.js';
import type { OrderFacts } from './order-facts.js';

/** Writes in an order's history, each text once. The caller saves the link. */
@Injectable()
export class Notes {
  constructor(private readonly orders: OrderService) {}

  async add(
    ctx: RequestContext,
    { id }: OrderFacts,
    link: OrderLink,
    text: string,
    isPublic = false,
  ): Promise<void> {
    if (link.notes.includes(text)) return;
    link.notes.push(text);
    await this.orders.addNoteToOrder(ctx, { id, note: isPublic ? text : `Stockhold: ${text}`, isPublic });
  }
}
