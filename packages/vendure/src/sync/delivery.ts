import { Injectable } from '@nestjs/common';
import { Logger } from '@vendure/core';
import { Locations } from '../catalogue/locations.js';
import { StockEdits } from '../catalogue/stock-edits.js';
import { AT_ONCE, Variants } from '../catalogue/variants.js';
import type { Task, TaskKind } from '../entities.js';
import { Mirror } from '../figures/mirror.js';
import { chunksOf, distinct } from '../lists.js';
import { OrderSync } from '../orders/order-sync.js';
import { isRefusal, LOG, messageOf, Problem, Stockhold } from '../stockhold.js';
import { Outbox } from './outbox.js';
import { Reconciler } from './reconciler.js';

const bySubject = (tasks: Task[]) => Map.groupBy(tasks, (task) => task.subject);

/** Carries out the outbox's tasks. One that fails waits for another try, and holds up no other. */
@Injectable()
export class Delivery {
  constructor(
    private readonly outbox: Outbox,
    private readonly stockhold: Stockhold,
    private readonly locations: Locations,
    private readonly variants: Variants,
    private readonly stockEdits: StockEdits,
    private readonly orders: OrderSync,
    private readonly reconciler: Reconciler,
    private readonly mirror: Mirror,
  ) {}

  /** Gives whether there was anything to do. */
  async deliverBatch(): Promise<boolean> {
    const tasks = await this.outbox.due();
    if (tasks.length === 0) return false;
    const of = (kind: TaskKind) => tasks.filter((task) => task.kind === kind);
    const done = of('figures');
    const attempt = async (some: Task[], work: () => Promise<unknown>) => {
      if (some.length === 0) return;
      try {
        if ((await work()) === false) await this.outbox.postpone(some);
        else done.push(...some);
      } catch (error) {
        await this.fail(some, error);
      }
    };

    await attempt(of('locations'), () => this.locations.sync());
    await attempt(of('reconcile'), () => this.reconciler.run());
    if (of('variant').length > 0) {
      const groups = bySubject(of('variant'));
      const errors = await this.variants
        .sync([...groups.keys()])
        .catch((error: unknown) => new Map(groups.keys().map((id) => [id, error])));
      for (const [id, some] of groups) {
        if (errors.has(id)) await this.fail(some, errors.get(id));
        else done.push(...some);
      }
      // A SKU that another variant was waiting for may have come free.
      if (errors.size < groups.size) await this.outbox.retryFailed({ kind: 'variant' });
    }
    // A variant's edits go in order, and different variants' together.
    for (const chunk of chunksOf([...bySubject(of('stock')).values()], AT_ONCE)) {
      const sends = chunk.map(async (edits) => {
        for (const task of edits) await attempt([task], () => this.stockEdits.send(task));
      });
      const failure = (await Promise.allSettled(sends)).find((it) => it.status === 'rejected');
      if (failure) throw failure.reason;
    }
    for (const some of bySubject(of('order')).values()) await attempt(some, () => this.orders.sync(some));
    for (const task of of('move')) await attempt([task], () => this.locations.move(task));

    await this.mirror.refresh({ variantIds: distinct(tasks.flatMap((task) => task.variantId ?? [])) }, done);
    return true;
  }

  /** An outage is no fault of the tasks. It ends the batch, and they keep their places. */
  private async fail(tasks: Task[], error: unknown): Promise<void> {
    const isOwn = error instanceof Problem || (await this.stockhold.probe());
    if (!isOwn) throw error;
    const [{ kind, subject, error: before }, message] = [tasks[0]!, messageOf(error)];
    const stack = isRefusal(error) ? undefined : (error as Error).stack;
    if (message !== before) Logger.error(`${kind} ${subject}: ${message}`, LOG, stack);
    await this.outbox.fail(tasks, message);
  }
}
