import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { EventBus, type ID, type RequestContext, VendureEvent } from '@vendure/core';
import { Any, type EntityManager, IsNull, LessThanOrEqual, Not, Raw } from 'typeorm';
import { Database } from '../database.js';
import { PRIORITY, Task, type TaskData, type TaskKind } from '../entities.js';
import { chunksOf, distinct } from '../lists.js';

export interface NewTask {
  kind: TaskKind;
  subject: ID;
  variantId?: ID;
  priority?: number;
  data?: TaskData;
  /** Something is in its way for a moment. */
  delayed?: boolean;
}

/** Subscribers hear of it once the transaction has committed. */
export class TasksAdded extends VendureEvent {
  constructor(readonly ctx: RequestContext) {
    super();
  }
}

const SOON = () => `now() + interval '200 ms'`;
const BATCH = 200;
const LONGEST_WAIT_SECONDS = 3600;

export async function addTasks(db: EntityManager, tasks: NewTask[]): Promise<void> {
  for (const chunk of chunksOf(tasks, 1_000)) {
    const rows = chunk.map(({ kind, subject, variantId, priority = PRIORITY.usual, data = {}, delayed }) => ({
      kind,
      subject: String(subject),
      variantId: variantId === undefined ? null : String(variantId),
      priority,
      data,
      idempotencyKey: randomUUID(),
      dueAt: delayed ? SOON : undefined,
    }));
    await db.createQueryBuilder().insert().into(Task).values(rows).updateEntity(false).execute();
  }
}

export const variantTask = (id: ID, priority?: number): NewTask => ({
  kind: 'variant',
  subject: id,
  variantId: id,
  priority,
});

export const figuresTask = (id: ID): NewTask => ({ kind: 'figures', subject: id, variantId: id });

/** Those of the variants that have a task of that priority, or a more pressing one, which has not failed. */
export async function awaited(
  db: EntityManager,
  variantIds: readonly ID[],
  priority: number,
): Promise<Set<string>> {
  const tasks = await db.findBy(Task, {
    variantId: Any(variantIds.map(String)),
    priority: LessThanOrEqual(priority),
    error: IsNull(),
  });
  return new Set(tasks.map((task) => task.variantId!));
}

@Injectable()
export class Outbox {
  constructor(
    private readonly database: Database,
    private readonly events: EventBus,
  ) {}

  /** In the request's transaction. The worker is woken by its commit. */
  async add(ctx: RequestContext, tasks: NewTask[]): Promise<void> {
    if (tasks.length === 0) return;
    await addTasks(this.database.of(ctx), tasks);
    await this.events.publish(new TasksAdded(ctx));
  }

  /** An order or variant is looked at as a whole, so all its tasks come together, even those that are resting. */
  async due(): Promise<Task[]> {
    const db = this.database.manager;
    const due = await db.find(Task, {
      where: { dueAt: Raw((column) => `${column} <= now()`) },
      order: { priority: 'ASC', id: 'ASC' },
      take: BATCH,
    });
    // A pressing task does not wait for a batch that is filled up with the reconciler's.
    const first = due.filter((task) => task.priority < PRIORITY.background);
    const tasks = first.length > 0 ? first : due;
    if (tasks.length === 0) return [];
    const kin = await db.findBy(
      Task,
      (['order', 'variant'] as const).map((kind) => ({
        kind,
        subject: Any(distinct(tasks.filter((task) => task.kind === kind).map((task) => task.subject))),
        id: Not(Any(tasks.map((task) => task.id))),
      })),
    );
    return [...tasks, ...kin];
  }

  async remove(tasks: Pick<Task, 'id'>[], db = this.database.manager): Promise<boolean> {
    const { affected } = await db.delete(Task, { id: Any(tasks.map((task) => task.id)) });
    return affected !== 0;
  }

  async postpone(tasks: Task[]): Promise<void> {
    await this.update(tasks, { dueAt: SOON });
  }

  async fail(tasks: Task[], error: string): Promise<void> {
    await this.update(tasks, {
      error,
      attempts: () => 'attempts + 1',
      dueAt: () => `now() + least(2 ^ least(attempts, 20), ${LONGEST_WAIT_SECONDS}) * interval '1 s'`,
    });
  }

  /** Something has changed that may have been in their way. */
  async retryFailed(where: { kind?: TaskKind } = {}): Promise<void> {
    await this.database.manager.update(Task, { ...where, error: Not(IsNull()) }, { dueAt: () => 'now()' });
  }

  private async update(tasks: Task[], change: Parameters<EntityManager['update']>[2]): Promise<void> {
    await this.database.manager.update(Task, { id: Any(tasks.map((task) => task.id)) }, change);
  }
}
