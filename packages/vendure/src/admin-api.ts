import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import { Allow, Ctx, Permission, type RequestContext } from '@vendure/core';
import { parse } from 'graphql';
import { IsNull } from 'typeorm';
import { Database } from './database.js';
import { Task } from './entities.js';
import { Stockhold } from './stockhold.js';
import { Outbox } from './sync/outbox.js';

const PROBLEMS = 1_000;

export const schema = parse(`
  type StockholdProblem {
    "What to discard it by."
    task: String!
    kind: String!
    "An order's code, or the id of a variant or stock location."
    subject: String!
    message: String!
  }

  type StockholdStatus {
    "Why this process cannot use Stockhold."
    outage: String
    "Tasks in the outbox that have not failed."
    waiting: Int!
    "Tasks that have failed and will be tried again, up to ${PROBLEMS}."
    problems: [StockholdProblem!]!
  }

  extend type Query {
    stockholdStatus: StockholdStatus!
  }

  extend type Mutation {
    "Compares the two systems in the background, and tries failed tasks again."
    reconcileStockhold: Boolean!
    "Gives up a failed task."
    discardStockholdTask(task: String!): Boolean!
  }
`);

@Resolver()
export class AdminResolver {
  constructor(
    private readonly database: Database,
    private readonly stockhold: Stockhold,
    private readonly outbox: Outbox,
  ) {}

  @Query()
  @Allow(Permission.ReadSystem)
  async stockholdStatus() {
    const db = this.database.manager;
    const waiting = await db.countBy(Task, { error: IsNull() });
    const failed = await db
      .createQueryBuilder(Task, 'task')
      .distinctOn(['task.kind', 'task.subject', 'task.error'])
      .where('task.error IS NOT NULL')
      .limit(PROBLEMS)
      .getMany();
    const problems = failed.map(({ idempotencyKey: task, kind, subject, error: message }) => ({
      task,
      kind,
      subject,
      message,
    }));
    return { outage: this.stockhold.outage, waiting, problems };
  }

  @Mutation()
  @Allow(Permission.UpdateSystem)
  async reconcileStockhold(@Ctx() ctx: RequestContext): Promise<boolean> {
    await this.outbox.add(ctx, [{ kind: 'reconcile', subject: '' }]);
    return true;
  }

  @Mutation()
  @Allow(Permission.UpdateSystem)
  async discardStockholdTask(@Args('task') key: string): Promise<boolean> {
    const db = this.database.manager;
    const task = await db
      .createQueryBuilder(Task, 'task')
      .where('CAST(task.idempotencyKey AS text) = :key AND task.error IS NOT NULL', { key })
      .getOne();
    if (task) await db.delete(Task, { kind: task.kind, subject: task.subject, error: task.error! });
    return task !== null;
  }
}
