import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { endLease, takeLease } from '../../inventory/commands/lease.js';
import { createItem, itemView, noSuchItem, putItem } from '../../inventory/commands/put-item.js';
import { readTotals } from '../../inventory/commands/read-stock.js';
import { Refusal } from '../../refusal.js';
import { Database } from '../../platform/database/database.js';
import { ItemEntity } from '../../store/entities.js';
import { Failure } from '../../platform/failure.js';
import { keyIn, type Page, pageOf } from '../../platform/http/page.js';
import type { Caller } from '../../platform/http/route.js';
import { findItems } from './find-items.js';
import type { ItemEditDto, ItemsQuery, LeaseRequestDto, ListedItemDto } from './items.dto.js';

const LEASE_SECONDS = 300;
const LEASE_POLL_MS = 100;

@Injectable()
export class ItemsService implements OnModuleDestroy {
  private stopping = false;

  constructor(
    private readonly engine: Engine,
    private readonly database: Database,
  ) {}

  /** A shutdown answers every request in hand, and must not sit out those that wait for a lease. */
  onModuleDestroy(): void {
    this.stopping = true;
  }

  put(sku: string, edit: ItemEditDto, caller: Caller) {
    return this.engine.run(putItem(sku, edit, caller.leaseToken), caller);
  }

  create(edit: ItemEditDto, caller: Caller) {
    return this.engine.run(createItem(edit), caller);
  }

  async get(sku: string) {
    const [item, now] = await Promise.all([
      this.database.manager.findOneBy(ItemEntity, { sku }),
      this.database.now(),
    ]);
    return item ? itemView(item, now.getTime()) : noSuchItem(sku);
  }

  async list(query: ItemsQuery): Promise<Page<ListedItemDto>> {
    const { cursor, limit } = query;
    const after = keyIn(cursor, ['name'])?.[0] ?? '';
    const [items, now] = await Promise.all([
      findItems(this.database, query, after, limit + 1),
      this.database.now(),
    ]);
    const { data, nextCursor } = pageOf(items, limit, (item) => [item.sku]);
    const totals = await this.engine.result(readTotals(data.map((item) => item.sku)));
    return {
      data: data.map((item, at) => ({ ...itemView(item, now.getTime()), stock: totals[at]! })),
      nextCursor,
    };
  }

  /** Waits by asking again, so that no connection or lock is held meanwhile. `isGone` tells when the caller has left. */
  async lease(sku: string, request: LeaseRequestDto, caller: Caller, isGone: () => boolean) {
    const { ttlSeconds = LEASE_SECONDS, waitSeconds = 0, owner } = request;
    const command = takeLease(sku, { ttlSeconds, owner, newToken: randomUUID() }, caller.leaseToken);
    const giveUpAt = performance.now() + waitSeconds * 1000;
    for (;;) {
      const outcome = await this.engine.run(command, caller);
      if (!(outcome instanceof Refusal) || outcome.code !== 'item_leased' || performance.now() >= giveUpAt)
        return outcome;
      await sleep(LEASE_POLL_MS);
      if (isGone()) return outcome;
      if (this.stopping) throw new Failure('unavailable', 'The service is shutting down.');
    }
  }

  endLease(sku: string, force: boolean, caller: Caller) {
    if (force && caller.scope !== 'admin')
      throw new Failure('forbidden', 'Only an admin key can force a lease to end.');
    return this.engine.run(endLease(sku, caller.leaseToken, force), caller);
  }
}
