import { Module } from '@nestjs/common';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { StockholdModule, StockholdService, unwrap } from '../../src/index.js';
import { Api, linesOf } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { eventually } from '../support/service.js';
import { Order, startHost } from './host.js';

const withValues = (databaseUrl: string) => StockholdModule.forRoot({ databaseUrl, logLevel: 'error' });

function withInjectedSettings(databaseUrl: string) {
  @Module({ providers: [{ provide: 'URL', useValue: databaseUrl }], exports: ['URL'] })
  class SettingsModule {}

  return StockholdModule.forRootAsync({
    imports: [SettingsModule],
    inject: ['URL'],
    useFactory: async (url) => ({
      databaseUrl: url,
      redisUrl: process.env.TEST_REDIS_URL,
      logLevel: 'error',
    }),
  });
}

const signalHandlers = () => ['SIGINT', 'SIGTERM', 'SIGHUP'].map((name) => process.listenerCount(name));

describe.each([
  ['Express, by forRoot', ExpressAdapter, withValues],
  ['Fastify, by forRootAsync, with Redis', FastifyAdapter, withInjectedSettings],
])('in a host on %s', (_name, Adapter, moduleOf) => {
  const handlersBefore = signalHandlers();
  let db: TestDatabase;
  let host: Awaited<ReturnType<typeof startHost>>;
  let stockhold: StockholdService;
  let shop: Api;

  beforeAll(async () => {
    db = await TestDatabase.create();
    host = await startHost(db.url, new Adapter(), moduleOf(db.url));
    stockhold = host.app.get(StockholdService);
    shop = new Api(await host.app.getUrl());
  });

  async function stock(sku: string, delta: number) {
    await unwrap(stockhold.putItem(sku));
    await unwrap(stockhold.adjustStock({ reason: 'received', lines: [{ sku, delta }] }));
  }

  test('100 parallel orders for 20 units sell exactly 20', async () => {
    await stock('HOT', 20);
    const order = () => shop.post('/orders', { lines: linesOf({ HOT: 1 }) });
    const answers = await Promise.all(Array.from({ length: 100 }, order));

    expect(answers.filter(({ status }) => status === 201)).toHaveLength(20);
    expect(answers.filter(({ body }) => body.message === 'insufficient_stock')).toHaveLength(80);
    expect(await host.database.getRepository(Order).count()).toBe(20);
  });

  test('a hold expires by itself', async () => {
    await stock('BRIEF', 1);
    const { id } = await unwrap(stockhold.reserve({ lines: linesOf({ BRIEF: 1 }), ttlSeconds: 1 }));
    await eventually(async () =>
      expect(await db.events('reservation.expired')).toMatchObject([{ data: { id } }]),
    );
  });

  test("the host's tables, migrations and type parsers stay its own", async () => {
    const tables = `SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1`;
    expect(await db.query(tables)).toEqual([{ tablename: 'migrations' }, { tablename: 'reservations' }]);
    expect(await db.query('SELECT name FROM migrations')).toEqual([{ name: 'CreateOrders1700000000000' }]);
    expect(await host.database.query('SELECT 1::bigint AS one')).toEqual([{ one: '1' }]);
  });

  test('the host gains no route, error filter or signal handler', async () => {
    for (const path of ['/v1/reservations', '/v1/items', '/v1/events', '/healthz', '/metrics', '/']) {
      expect((await shop.get(path)).body).toMatchObject({ statusCode: 404, error: 'Not Found' });
    }
    expect(signalHandlers()).toEqual(handlersBefore);
  });

  test('closing the host closes every connection', async () => {
    await host.stop();
    const others = `SELECT application_name FROM pg_stat_activity
      WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'`;
    await eventually(async () => expect(await db.query(others)).toEqual([]), 8_000);
  });
});
