import { Injectable } from '@nestjs/common';
import { Locations } from '../catalogue/locations.js';
import { differs, readWanted } from '../catalogue/wanted.js';
import { Database } from '../database.js';
import { Cursor, ItemLink, PRIORITY, Task } from '../entities.js';
import { openOrders } from '../orders/order-facts.js';
import { Stockhold } from '../stockhold.js';
import { saveCursor } from './feeds.js';
import { addTasks, type NewTask, Outbox, variantTask } from './outbox.js';

/** Queues a look at whatever could differ. Its first run is the first sync. */
@Injectable()
export class Reconciler {
  constructor(
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly locations: Locations,
    private readonly outbox: Outbox,
  ) {}

  async run(): Promise<void> {
    const db = this.database.manager;
    await this.locations.sync();
    const links = new Map((await db.find(ItemLink)).map((link) => [link.variantId, link]));
    const variants = (await readWanted(db)).filter((it) => differs(it, links.get(it.variantId)));

    const codes = new Set<string>();
    // The first sync queues each order with its variants.
    if (links.size > 0) for (const { code } of await openOrders(db)) codes.add(code);
    for (const status of ['held', 'confirmed'] as const) {
      for await (const { reference } of this.stockhold.api.listReservations({ status, limit: 1_000 }))
        if (reference !== null) codes.add(reference);
    }

    const waiting = await db.find(Task, { select: { kind: true, subject: true } });
    const queued = new Set(waiting.map(({ kind, subject }) => `${kind} ${subject}`));
    const tasks: NewTask[] = [
      ...variants.map((it) => variantTask(it.variantId, PRIORITY.background)),
      ...codes
        .values()
        .map((subject) => ({ kind: 'order' as const, subject, priority: PRIORITY.background })),
    ];
    await addTasks(
      db,
      tasks.filter(({ kind, subject }) => !queued.has(`${kind} ${subject}`)),
    );
    await this.outbox.retryFailed();
    // With no cursor, the feed of changes gives every item again.
    await db.delete(Cursor, { name: 'changes' });
    await saveCursor(db, 'reconciled', new Date().toISOString());
  }
}
