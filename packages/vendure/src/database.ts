import { Injectable } from '@nestjs/common';
import { type ID, type RequestContext, RequestContextService, TransactionalConnection } from '@vendure/core';
import { Any, type EntityManager } from 'typeorm';
import { ItemLink, OrderLink, Task } from './entities.js';

/** Vendure's database, which also holds the plug-in's tables. */
@Injectable()
export class Database {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly contexts: RequestContextService,
  ) {}

  /** Outside any transaction. */
  get manager(): EntityManager {
    return this.connection.rawConnection.manager;
  }

  /** In the request's transaction, if it has one. */
  of(ctx: RequestContext): EntityManager {
    return this.connection.getRepository(ctx, Task).manager;
  }

  /** Within `ctx`'s transaction, it is a savepoint. */
  async transaction<T>(work: (ctx: RequestContext) => Promise<T>, ctx?: RequestContext): Promise<T> {
    return this.connection.withTransaction(ctx ?? (await this.contexts.create({ apiType: 'admin' })), work);
  }
}

export const isInTransaction = (db: EntityManager): boolean => db.queryRunner?.isTransactionActive === true;

const LOCK = `hashtextextended('stockhold ' || $1, 0)`;

/** Until the transaction ends. Whoever changes an order's reservation or its link holds this. */
export async function lockOrder(db: EntityManager, code: string): Promise<void> {
  await db.query(`SELECT pg_advisory_xact_lock(${LOCK})`, [`order ${code}`]);
}

export async function tryLock(db: EntityManager, name: 'worker' | `order ${string}`): Promise<boolean> {
  const sql = `SELECT pg_try_advisory_xact_lock(${LOCK}) AS locked`;
  return (await db.query<[{ locked: boolean }]>(sql, [name]))[0].locked;
}

export async function itemLinksOf(
  db: EntityManager,
  variantIds: readonly ID[],
): Promise<Map<string, ItemLink>> {
  const links = await db.findBy(ItemLink, { variantId: Any(variantIds.map(String)) });
  return new Map(links.map((link) => [link.variantId, link]));
}

export const orderLinkOf = async (db: EntityManager, code: string): Promise<OrderLink> =>
  (await db.findOneBy(OrderLink, { code })) ?? Object.assign(new OrderLink(), { code });

export async function saveOrderLink(db: EntityManager, link: OrderLink): Promise<void> {
  await db.upsert(OrderLink, link, ['code']);
}
