import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool } from 'pg';
import { Failure } from '../platform/failure.js';
import { awaitItem, findDependents, findLocked } from '../store/batch/locks.js';
import { needsOf, type Task } from './task.js';
import { WaitingLine } from './waiting-line.js';

/** Longer than any batch or frozen process keeps a lock. */
const GIVE_UP_MS = 20_000;

/** Holds the tasks whose items someone else keeps locked, so that they stall no other task. */
export class Blocked {
  private readonly items = new Set<string>();
  private readonly parked = new WaitingLine();
  private readonly blockerOf = new WeakMap<Task, string>();
  private watching = false;

  constructor(
    private readonly pool: Pool,
    private readonly resume: (tasks: Task[]) => void,
  ) {}

  get active(): boolean {
    return this.items.size > 0;
  }

  /** After a batch has waited too long: finds out for which items. */
  async discover(tasks: Task[]): Promise<void> {
    for (const sku of await findLocked(this.pool, needsOf(tasks))) this.items.add(sku);
    void this.watch();
  }

  /** Keeps the tasks that need a blocked item, and returns the others. */
  async sift(tasks: Task[]): Promise<Task[]> {
    const needs = await findDependents(this.pool, needsOf(tasks), [...this.items]);
    return tasks.filter((task) => {
      const { skus, reservationIds } = needsOf([task]);
      const named = [...skus, ...reservationIds];
      const blocker = named.map((name) => needs.get(name) ?? name).find((sku) => this.items.has(sku));
      if (blocker === undefined) return true;
      this.blockerOf.set(task, blocker);
      this.parked.admit(task);
      return false;
    });
  }

  private async watch(): Promise<void> {
    if (this.watching) return;
    this.watching = true;
    while (this.active && !this.pool.ending) {
      await this.release().catch(() => sleep(200));
      const late = performance.now() - GIVE_UP_MS;
      for (const task of this.parked.remove((it) => it.queuedAt < late)) {
        task.reject(
          new Failure('unavailable', `Item "${this.blockerOf.get(task)!}" is locked by another transaction.`),
        );
      }
      this.resume(this.parked.remove((task) => !this.items.has(this.blockerOf.get(task)!)));
    }
    this.watching = false;
  }

  /** Queues briefly for each item in turn, since a busy one may never be found free, and looks at all the rest. */
  private async release(): Promise<void> {
    const [first, ...rest] = this.items;
    const got = await awaitItem(this.pool, first!);
    this.items.delete(first!);
    if (!got) this.items.add(first!);
    const locked = new Set(await findLocked(this.pool, { skus: new Set(rest), reservationIds: new Set() }));
    for (const sku of rest) if (!locked.has(sku)) this.items.delete(sku);
  }
}
