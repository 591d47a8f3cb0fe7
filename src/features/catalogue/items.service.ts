import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { endLease, takeLease } from '../../inventory/commands/lease.js';
import { createItem, putItem } from '../../inventory/commands/put-item.js';
import { readItem, readItems } from '../../inventory/commands/read-stock.js';
import { renameItem } from '../../inventory/commands/rename-item.js';
import { Refusal } from '../../refusal.js';
import { Reports } from '../../platform/database/reports.js';
import { Failure } from '../../platform/failure.js';
import { keyIn, type Page, pageOf } from '../../platform/http/page.js';
import type { Caller } from '../../platform/http/route.js';
import { normalised } from '../../platform/validation/validator.js';
import { findSkus } from '../../store/items.js';
import type { ItemEditDto, ItemRenameDto, ItemsQuery, LeaseRequestDto, ListedItemDto } from './items.dto.js';

const LEASE_SECONDS = 300;
const LEASE_POLL_MS = 100;

@Injectable()
export class ItemsService implements OnModuleDestroy {
  private stopping = false;

  constructor(
    private readonly engine: Engine,
    private readonly reports: Reports,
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

  rename(sku: string, { to }: ItemRenameDto, caller: Caller) {
    return this.engine.run(renameItem(sku, to, caller.leaseToken), caller);
  }

  get(sku: string) {
    return this.engine.run(readItem(sku));
  }

  async list(
    { q = '', attention, status, cursor, limit }: ItemsQuery,
    caller: Caller,
  ): Promise<Page<ListedItemDto>> {
    const words = normalised(q).toLowerCase().split(/\s+/).filter(Boolean);
    const after = keyIn(cursor, ['name'])?.[0] ?? '';
    const found = await this.reports.list((database) =>
      findSkus(database, { words, attention, status, after, count: limit + 1 }),
    );
    const { data, nextCursor } = pageOf(
      found,
      limit,
      ({ sku }) => [sku],
      ({ bytes }) => bytes,
    );
    return { data: await this.engine.result(readItems(data.map(({ sku }) => sku)), caller), nextCursor };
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
