import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool } from 'pg';
import { Failure } from '../platform/failure.js';
import { type Job, Names } from './job.js';
import { type Query, Transaction } from '../platform/database/transaction.js';
import { arrayOf } from './sql/arrays.js';
import { AWAIT_ITEM, FIND_DEPENDENTS, FIND_LOCKED } from './sql/items.js';
import { WaitingLine } from './waiting-line.js';

/** Longer than any batch or frozen process keeps a lock. */
const GIVE_UP_MS = 20_000;
const PATIENCE_MS = 5_000;

/** Holds the jobs whose items someone else keeps locked, so that they stall no other job. */
export class Blocked {
  private readonly items = new Set<string>();
  private readonly parked = new WaitingLine();
  private readonly blockerOf = new WeakMap<Job, string>();
  private watching = false;

  constructor(
    private readonly pool: Pool,
    private readonly resume: (jobs: Job[]) => void,
  ) {}

  get active(): boolean {
    return this.items.size > 0;
  }

  /** After a batch has waited too long: finds out for which items. */
  async discover(jobs: Job[]): Promise<void> {
    for (const { sku } of await this.query([FIND_LOCKED, new Names(jobs).values])) this.items.add(sku);
    void this.watch();
  }

  /** Keeps the jobs that need a blocked item, and returns the others. */
  async sift(jobs: Job[]): Promise<Job[]> {
    const dependents = await this.query([
      FIND_DEPENDENTS,
      [...new Names(jobs).values, arrayOf([...this.items])],
    ]);
    const needs = new Map(dependents.map(({ name, sku }) => [name, sku]));
    return jobs.filter((job) => {
      const { skus, reservationIds } = new Names([job]);
      const named = [...skus, ...reservationIds];
      const blocker = named.map((name) => needs.get(name) ?? name).find((sku) => this.items.has(sku));
      if (blocker === undefined) return true;
      this.blockerOf.set(job, blocker);
      this.parked.admit(job);
      return false;
    });
  }

  private async watch(): Promise<void> {
    if (this.watching) return;
    this.watching = true;
    while (this.active && !this.pool.ending) {
      await this.release().catch(() => sleep(200));
      const late = performance.now() - GIVE_UP_MS;
      for (const job of this.parked.remove((it) => it.queuedAt < late)) {
        job.reject(
          new Failure('unavailable', `Item "${this.blockerOf.get(job)!}" is locked by another transaction.`),
        );
      }
      this.resume(this.parked.remove((job) => !this.items.has(this.blockerOf.get(job)!)));
    }
    this.watching = false;
  }

  /** Queues briefly for each item in turn, since a busy one may never be found free, and looks at all the rest. */
  private async release(): Promise<void> {
    const [first, ...rest] = this.items;
    const got = await this.query([AWAIT_ITEM, [first!]]).then(
      () => true,
      () => false,
    );
    this.items.delete(first!);
    if (!got) this.items.add(first!);
    const locked = new Set((await this.query([FIND_LOCKED, [arrayOf(rest), '{}']])).map((row) => row.sku));
    for (const sku of rest) if (!locked.has(sku)) this.items.delete(sku);
  }

  private async query(query: Query) {
    const [result] = await Transaction.run(this.pool, 'write', PATIENCE_MS, (transaction) =>
      transaction.send<{ name: string; sku: string }>(query),
    );
    return result!.rows;
  }
}
