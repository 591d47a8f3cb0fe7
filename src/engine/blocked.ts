import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool } from 'pg';
import { Failure } from '../platform/failure.js';
import { quoted } from '../refusal.js';
import { awaitItem, findDependents, findLocked, findLockedRows } from '../store/batch/locks.js';
import { WriteBlocked } from '../store/batch/write.js';
import { needsOf, type Task } from './task.js';
import { WaitingLine } from './waiting-line.js';

/** Longer than any batch or frozen process keeps a lock. */
const GIVE_UP_MS = 20_000;

const LOOK_AGAIN_MS = 25;

/** What a task waits for, and what to call it. */
export interface Blocker {
  among: 'items' | 'rows';
  key: string;
  name: string;
}

/** Some of a batch's tasks would change rows that are known to be locked. */
export class NeedLockedRows extends Error {
  constructor(readonly blockers: Map<Task, Blocker>) {
    super();
  }
}

/** Holds the tasks whose items or rows someone else keeps locked, so that they stall no other task. */
export class Blocked {
  readonly parked = new WaitingLine();
  /** Locked without their items, which only a program other than the engine does. */
  readonly rows = new Set<string>();
  private readonly items = new Set<string>();
  private readonly blockerOf = new WeakMap<Task, Blocker>();
  private watching = false;

  constructor(
    private readonly pool: Pool,
    private readonly resume: (tasks: Task[]) => void,
  ) {}

  get hasItems(): boolean {
    return this.items.size > 0;
  }

  /** After a batch has waited too long: finds out for what. */
  async discover(tasks: Task[], error: unknown): Promise<void> {
    if (error instanceof WriteBlocked)
      for (const row of await findLockedRows(this.pool, error.rows)) this.rows.add(row);
    else for (const sku of await findLocked(this.pool, needsOf(tasks))) this.items.add(sku);
    void this.watch();
  }

  /** Keeps the tasks that need a locked row, and returns the others. */
  setAside(tasks: Task[], { blockers }: NeedLockedRows): Task[] {
    for (const [task, blocker] of blockers) this.park(task, blocker);
    return tasks.filter((task) => !blockers.has(task));
  }

  /** Keeps the tasks that need a blocked item, and returns the others. */
  async sift(tasks: Task[]): Promise<Task[]> {
    const needs = await findDependents(this.pool, needsOf(tasks), [...this.items]);
    return tasks.filter((task) => {
      const { skus, reservationIds } = needsOf([task]);
      const named = [...skus, ...reservationIds];
      const blocker = named.map((name) => needs.get(name) ?? name).find((sku) => this.items.has(sku));
      if (blocker === undefined) return true;
      this.park(task, { among: 'items', key: blocker, name: `Item ${quoted(blocker)}` });
      return false;
    });
  }

  private park(task: Task, blocker: Blocker): void {
    this.blockerOf.set(task, blocker);
    this.parked.admit(task);
    void this.watch();
  }

  private async watch(): Promise<void> {
    if (this.watching) return;
    this.watching = true;
    while (this.items.size + this.rows.size + this.parked.length > 0 && !this.pool.ending) {
      await this.release().catch(() => sleep(200));
      const late = performance.now() - GIVE_UP_MS;
      for (const task of this.parked.remove((it) => it.queuedAt < late)) {
        task.reject(
          new Failure('unavailable', `${this.blockerOf.get(task)!.name} is locked by another transaction.`),
        );
      }
      const isFree = ({ among, key }: Blocker) => !this[among].has(key);
      this.resume(this.parked.remove((task) => isFree(this.blockerOf.get(task)!)));
    }
    this.watching = false;
  }

  private async release(): Promise<void> {
    if (this.hasItems) await this.releaseItems();
    else await sleep(LOOK_AGAIN_MS);
    if (this.rows.size === 0) return;
    const rows = [...this.rows];
    const locked = new Set(await findLockedRows(this.pool, rows));
    for (const row of rows) if (!locked.has(row)) this.rows.delete(row);
  }

  /** Queues briefly for each item in turn, since a busy one may never be found free, and looks at all the rest. */
  private async releaseItems(): Promise<void> {
    const [first, ...rest] = this.items;
    const got = await awaitItem(this.pool, first!);
    this.items.delete(first!);
    if (!got) this.items.add(first!);
    const locked = new Set(await findLocked(this.pool, { skus: new Set(rest), reservationIds: new Set() }));
    for (const sku of rest) if (!locked.has(sku)) this.items.delete(sku);
  }
}
