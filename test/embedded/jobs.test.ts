import { once } from 'node:events';
import { createServer } from 'node:http';
import { NestFactory } from '@nestjs/core';
import { PRUNE } from '../../src/features/retention/retention.js';
import { StockholdModule, type StockholdOptions, StockholdService, unwrap } from '../../src/index.js';
import { Config } from '../../src/platform/config.js';
import { Sweeps } from '../../src/platform/queue/sweeps.js';
import { afterTest } from '../cluster/fixtures.js';
import { started } from '../outside/fixtures.js';
import { ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { eventually, startService } from '../support/service.js';

const DAY = 86_400;

async function hostOn(db: TestDatabase, options: Partial<StockholdOptions> = {}) {
  const module = StockholdModule.forRoot({ databaseUrl: db.url, logLevel: 'error', ...options });
  const app = await NestFactory.createApplicationContext(module, { logger: false, abortOnError: false });
  afterTest(() => app.close());
  const stockhold = app.get(StockholdService);
  return {
    config: app.get(Config),
    async receive() {
      await unwrap(stockhold.putItem('A'));
      await unwrap(stockhold.adjustStock({ reason: 'received', lines: [{ sku: 'A', delta: 1 }] }));
    },
    async eventsKeptAfter(days: number) {
      await db.advance(days * DAY);
      await app.get(Sweeps).run(PRUNE);
      return (await db.events('stock.adjusted')).length;
    },
  };
}

test('a host alone prunes as the service does, and takes the zone that it is given', async () => {
  const db = await TestDatabase.create();
  const host = await hostOn(db, { timeZone: 'Pacific/Auckland' });
  expect(await db.query('SELECT DISTINCT time_zone FROM stockhold.locations')).toEqual([
    { time_zone: 'Pacific/Auckland' },
  ]);
  await host.receive();
  expect(await host.eventsKeptAfter(29)).toBe(1);
  expect(await host.eventsKeptAfter(4)).toBe(0);
});

test('a host runs jobs by the settings of a server that starts later, unless it has its own', async () => {
  let received = 0;
  const receiver = createServer((_request, response) => response.end(String(received++)));
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => receiver.close());
  const db = await TestDatabase.create();
  const host = await hostOn(db);
  const { api } = await started(startService({ webhookAllow: '127.0.0.1', retentionDays: 90 }, db));
  await eventually(() => expect(host.config.retentionDays).toBe(90));

  const url = `http://127.0.0.1:${(receiver.address() as any).port}`;
  await ok(api.post('/v1/webhooks', { url, types: ['stock.adjusted'] }));
  await host.receive();
  await eventually(() => expect(received).toBe(1));
  expect(await host.eventsKeptAfter(60)).toBe(1);

  const other = await hostOn(db, { webhookAllow: '10.0.0.0/8' });
  expect(other.config).toMatchObject({ webhookAllow: '10.0.0.0/8', retentionDays: 90 });
});
