import { jest } from '@jest/globals';
import pg from 'pg';
import { openShop } from '../api/fixtures.js';
import { linesOf, ok } from '../support/api.js';

const { api, db } = await openShop();

async function rowsByTable() {
  const tables = await db.query(`SELECT tablename FROM pg_tables WHERE schemaname = 'stockhold'`);
  const count = async (table: string) => (await db.query(`SELECT count(*) FROM stockhold.${table}`))[0].count;
  return new Map<string, number>(
    await Array.fromAsync(tables, async ({ tablename }) => [tablename, await count(tablename)] as const),
  );
}

test('a plain cart pays nothing for the features that other carts use', async () => {
  for (const sku of ['A', 'B', 'C']) await api.item(sku, {}, 10);
  await api.item('LIMITED', { maxPerCustomer: { quantity: 1, days: 1 } });
  await ok(
    api.post('/v1/incoming', { expectedOn: '2099-01-01', presell: true, lines: linesOf({ LIMITED: 5 }) }),
  );
  await ok(api.put('/v1/clients/bazaar', { locations: ['main'] }));
  const cart = () => api.hold({ A: 1, B: 1, C: 1 });
  await cart();

  const before = await rowsByTable();
  const bind = jest.spyOn(pg.Connection.prototype, 'bind');
  await cart();
  // Only the engine names its statements: begin, settings, lock, read, write and commit.
  const statements = bind.mock.calls.filter(([{ statement }]) => statement).length;
  bind.mockRestore();
  const added = [...(await rowsByTable())].map(([table, rows]) => [table, rows - before.get(table)]);

  expect(statements).toBe(6);
  expect(Object.fromEntries(added.filter(([, rows]) => rows !== 0))).toEqual({
    reservations: 1,
    allocations: 3,
    movements: 3,
    events: 1,
    idempotency: 1,
  });
});
