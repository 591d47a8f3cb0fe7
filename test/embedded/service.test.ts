import type { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { type Client, createClient, StockholdModule, StockholdService, unwrap } from '../../src/index.js';
import { linesOf } from '../support/api.js';
import { eventually, type Service, startService } from '../support/service.js';
import { lockItem } from '../faults/item-lock.js';

let service: Service;
let host: INestApplicationContext;
let stockhold: StockholdService;
let overHttp: Client;

const open = (options: any) =>
  NestFactory.createApplicationContext(StockholdModule.forRoot(options), {
    logger: false,
    abortOnError: false,
  });

beforeAll(async () => {
  service = await startService();
  host = await open({ databaseUrl: service.db.url, client: 'shop', role: 'api', logLevel: 'silent' });
  stockhold = host.get(StockholdService);
  overHttp = createClient({ url: service.api.url, key: (await service.api.as('admin', 'shop')).key });
});
afterAll(() => Promise.all([host.close(), service.stop()]));

test('every write is replayed over HTTP, and every read answers as HTTP does', async () => {
  const used = new Set<string>();
  async function both(name: string, ...values: unknown[]) {
    const options = { idempotencyKey: `${name}-${used.add(name).size}` };
    const data: any = await unwrap(stockhold[name](...values, options));
    const replayed = !/^(get|list|check|trace)/.test(name);
    expect([name, await overHttp[name](...values, options)]).toEqual([name, { ok: true, data, replayed }]);
    return data;
  }
  const line = { sku: 'AMOX', lot: 'L1', quantity: 1 };

  await both('putLocation', 'north', { name: 'North' });
  await both('putClient', 'market', { locations: ['north'] });
  await both('expireHolds', 'market');
  await both('createItem', { name: 'Gauze' });
  await both('putItem', 'AMOX', { tracking: 'lot' });
  await both('adjustStock', {
    reason: 'received',
    lines: [{ sku: 'AMOX', lot: 'L1', expiresOn: '2099-01', delta: 9 }],
  });
  await both('transferStock', { from: 'main', to: 'north', lines: [line] });
  await both('checkCart', { lines: linesOf({ AMOX: 2 }) });
  await both('checkSkus', { sku: ['AMOX', 'NONE'] });
  const { id } = await both('reserve', { lines: linesOf({ AMOX: 2 }), metadata: { at: new Date() } });
  await both('changeLines', id, { lines: linesOf({ AMOX: 3 }) });
  await both('extend', id, { ttlSeconds: 60 });
  await both('confirm', id, { expectedVersion: 2 });
  await both('amend', id, { lines: linesOf({ AMOX: 4 }) });
  await both('fulfill', id, { lines: [{ ...line, quantity: 2 }] });
  await both('unfulfill', id, { lines: [line] });
  await both('sell', { location: 'main', lines: [line] });
  await both('release', id, { lines: linesOf({ AMOX: 1 }) });
  await both('returnGoods', id, { lines: [line] });
  await both('editLot', 'AMOX', 'L1', { note: 'checked' });
  await both('putLot', 'AMOX', 'L2', { expiresOn: null });
  await both('renameLot', 'AMOX', 'L2', { to: 'L3' });
  await both('renameItem', 'PRD-0001', { to: 'GAUZE' });
  await both('putItem', 'PACK', { tracking: 'serial' });
  await both('editBatch', 'PACK', 'B1', { status: 'recalled' });
  await both('getBatch', 'PACK', 'B1');
  await both('traceBatch', 'PACK', 'B1', {});
  const due = { expectedOn: '2099-01-01', lines: [{ sku: 'GAUZE', quantity: 5 }] };
  const delivery = await both('addIncoming', due);
  await both('editIncoming', delivery.id, { expectedOn: '2099-02-01' });
  await both('receiveIncoming', delivery.id, { lines: [{ sku: 'GAUZE', delta: 1 }] });
  await both('cancelIncoming', delivery.id, {});
  await both('getIncoming', delivery.id);
  await both('traceLot', 'AMOX', 'L1', {});
  await both('getReservation', id);
  await both('getItem', 'AMOX');
  await both('getStock', 'AMOX', {});
  await both('getLevels', { sku: ['AMOX'], location: ['main'] });
  // A cursor that is made afresh holds the time.
  const { nextCursor } = await unwrap(stockhold.listAvailabilityChanges({ limit: 1 }));
  await both('listAvailabilityChanges', { cursor: nextCursor });
  for (const list of Object.keys(stockhold).filter((name) => name.startsWith('list') && !used.has(name)))
    await both(list, { limit: 1 });

  expect([...used].sort()).toEqual(
    Object.keys(stockhold)
      .filter((name) => name in overHttp)
      .sort(),
  );
});

test.each([
  ['invalid_request', 'reserve', [{ lines: linesOf({ FEW: 1.5 }) }]],
  ['invalid_request', 'reserve', [{ lines: linesOf({ 'NUL\0': 1 }) }]],
  ['invalid_request', 'reserve', [{ lines: linesOf({ FEW: 1 }), ttl: 5 }]],
  ['invalid_request', 'reserve', []],
  ['invalid_request', 'listReservations', [{ cursor: 'forged' }]],
  ['insufficient_stock', 'reserve', [{ lines: linesOf({ FEW: 1 }) }]],
  ['unknown_sku', 'reserve', [{ lines: linesOf({ NONE: 1 }) }]],
  ['not_found', 'confirm', ['order-1']],
])('refuses with %s as HTTP does: %s %j', async (code, name, values) => {
  await service.api.item('FEW');
  const result = await stockhold[name](...values);

  expect(result.refusal.code).toBe(code);
  expect(result).toEqual(await overHttp[name](...values));
});

test("leaves the host's objects as they were", async () => {
  await service.api.item('SPACED', {}, 1);
  const cart = { lines: linesOf({ ' SPACED ': 1 }) };
  const query = {};

  expect((await unwrap(stockhold.reserve(cart))).lines[0].sku).toBe('SPACED');
  await stockhold.listItems(query);
  expect([cart, query]).toEqual([{ lines: linesOf({ ' SPACED ': 1 }) }, {}]);
});

test('holds once when an attempt times out behind a lock and is repeated', async () => {
  await service.api.item('LOCKED', {}, 5);
  const blocker = await lockItem(service.db, 'LOCKED');
  const cart = { lines: linesOf({ LOCKED: 1 }) };
  const error = await stockhold.reserve(cart, { timeoutMs: 50, retries: 1 }).catch((thrown) => thrown);
  await blocker.end();

  expect(error).toMatchObject({ name: 'UnknownOutcomeError' });
  await eventually(async () => expect((await service.api.stock('LOCKED')).held).toBe(1));
  expect(await stockhold.reserve(cart, { idempotencyKey: error.idempotencyKey })).toMatchObject({
    replayed: true,
  });
  expect((await service.api.stock('LOCKED')).held).toBe(1);
});

test.each([
  [{}, 'needs a databaseUrl'],
  [{ databaseUrl: 'postgres://', holdSeconds: 0 }, 'holdSeconds must be at least 1'],
  [{ databaseUrl: 'postgres://', client: '' }, 'client must be a name'],
])('does not start with %j', (options, message) => expect(open(options)).rejects.toThrow(message));
