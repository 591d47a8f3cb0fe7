import { Injectable } from '@nestjs/common';
import { EventBus, Logger } from '@vendure/core';
import { Database, tryLock } from '../database.js';
import { Cursor, PRIORITY } from '../entities.js';
import { LOG, messageOf, Stockhold } from '../stockhold.js';
import { Delivery } from './delivery.js';
import { Feeds, saveCursor } from './feeds.js';
import { addTasks, TasksAdded } from './outbox.js';

const REST_MS = 500;
const RECONCILE_MS = 6 * 3600_000;

/** Runs in each of Vendure's processes. A lock in the database lets one of them work at a time. */
@Injectable()
export class Worker {
  private stopping = false;
  private running: Promise<void> | undefined;
  private wake: () => void = () => undefined;
  private lastError: string | undefined;

  constructor(
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly events: EventBus,
    private readonly feeds: Feeds,
    private readonly delivery: Delivery,
  ) {}

  start(): void {
    this.events.ofType(TasksAdded).subscribe(() => this.wake());
    this.running = this.run();
  }

  async stop(): Promise<void> {
    this.stopping = true;
    this.wake();
    await this.running;
  }

  private async run(): Promise<void> {
    while (!this.stopping) {
      const { promise: woken, resolve } = Promise.withResolvers<undefined>();
      this.wake = () => resolve(undefined);
      if (await this.round()) continue;
      const timer = setTimeout(this.wake, REST_MS);
      await woken;
      clearTimeout(timer);
    }
  }

  /** Gives whether more is waiting. */
  private async round(): Promise<boolean> {
    const { stockhold } = this;
    if ((stockhold.outage !== null || !stockhold.client) && !(await stockhold.probe())) return false;
    try {
      const hasMore = await this.database.manager.transaction(
        async (db) => (await tryLock(db, 'worker')) && this.work(),
      );
      this.lastError = undefined;
      return hasMore;
    } catch (error) {
      const message = messageOf(error);
      if ((await stockhold.probe()) && message !== this.lastError)
        Logger.error(message, LOG, (error as Error).stack);
      this.lastError = message;
      return false;
    }
  }

  /** Events come first, since a task must know of a rename in Stockhold. */
  private async work(): Promise<boolean> {
    const db = this.database.manager;
    const cursors = new Map((await db.find(Cursor)).map(({ name, value }) => [name, value]));
    if (Date.now() - Date.parse(cursors.get('reconciled') ?? '') > RECONCILE_MS) {
      await addTasks(db, [{ kind: 'reconcile', subject: '', priority: PRIORITY.background }]);
      await saveCursor(db, 'reconciled', new Date().toISOString());
    }
    const moreEvents = await this.feeds.followEvents(cursors.get('events'));
    const moreChanges = await this.feeds.followChanges(cursors.get('changes'));
    return (await this.delivery.deliverBatch()) || moreEvents || moreChanges;
  }
}
