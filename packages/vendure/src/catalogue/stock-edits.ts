import { Injectable } from '@nestjs/common';
import { type RequestContext, StockLevel, type StockMovement, UserInputError } from '@vendure/core';
import { IsNull } from 'typeorm';
import { Database } from '../database.js';
import { ItemLink, PRIORITY, Task } from '../entities.js';
import { once, Stockhold } from '../stockhold.js';
import { Outbox, variantTask } from '../sync/outbox.js';
import { Locations } from './locations.js';

/** Carries an admin's edit of a stock level to Stockhold. */
@Injectable()
export class StockEdits {
  constructor(
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly outbox: Outbox,
    private readonly locations: Locations,
  ) {}

  /** It is sent as a count, since Vendure's difference is from a figure that may have been stale. */
  async record(
    ctx: RequestContext,
    { productVariant, stockLocation, quantity }: StockMovement,
  ): Promise<void> {
    const db = this.database.of(ctx);
    const variantId = String(productVariant.id);
    const link = await db.findOneBy(ItemLink, { variantId });
    // Vendure's importer announces a new variant in no other way.
    if (!link) return this.outbox.add(ctx, [variantTask(variantId, PRIORITY.opening)]);
    if (!link.tracked) return;
    if (link.levels?.kit)
      throw new UserInputError(`${link.sku} is a kit. Change the stock of its components.`);
    if (link.levels && link.levels.tracking !== 'none')
      throw new UserInputError(`${link.sku} is kept by lot. Change its stock in Stockhold.`);

    const level = await db.findOneByOrFail(StockLevel, {
      productVariantId: productVariant.id,
      stockLocationId: stockLocation.id,
    });
    if (level.stockOnHand < 0) throw new UserInputError('error.stockonhand-cannot-be-negative');
    // Stockhold would apply a shipment that reaches it after the count on top of it, though the count has seen it.
    const behind = await db.findBy(Task, { variantId, priority: PRIORITY.movement, error: IsNull() });
    const change = behind.some(({ data }) => !data.change || 'delta' in data.change)
      ? { delta: quantity }
      : { setTo: level.stockOnHand, asOf: new Date().toISOString() };
    const data = { at: String(stockLocation.id), change, note: 'Set in Vendure.' };
    await this.outbox.add(ctx, [
      { kind: 'stock', subject: variantId, variantId, priority: PRIORITY.movement, data },
    ]);
  }

  async send({ subject, data, idempotencyKey }: Task): Promise<void> {
    const { sku } = await this.database.manager.findOneByOrFail(ItemLink, { variantId: subject });
    const lines = [{ sku, location: await this.locations.codeOf(data.at!), ...data.change }];
    const reason = 'delta' in data.change! ? 'correction' : 'counted';
    await once(this.stockhold.api.adjustStock({ reason, note: data.note, lines }, { idempotencyKey }));
  }
}
