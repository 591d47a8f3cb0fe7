import { chmodSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Api, ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { eventually, spawnService } from '../support/service.js';

const temporary = mkdtempSync(join(tmpdir(), 'demo-'));
let shopsOwn: TestDatabase;
let demo: Awaited<ReturnType<typeof spawnService>>;
let api: Api;

const list = async (path: string) => (await ok(api.get(path))).data;

beforeAll(async () => {
  chmodSync(temporary, 0o755);
  shopsOwn = await TestDatabase.create();
  const environment = {
    TMPDIR: temporary,
    DATABASE_URL: shopsOwn.url,
    STOCKHOLD_DATA_DIR: join(temporary, 'real'),
  };
  demo = await spawnService(environment, ['demo']);
  api = new Api(demo.api.url, /Admin key: (\S+)/.exec(demo.output())[1]);
});
afterAll(async () => {
  await demo.stop();
  rmSync(temporary, { recursive: true, force: true });
});

test('the pharmacy has something of everything to look at', async () => {
  expect(await list('/v1/items?attention=low')).toMatchObject([{ sku: 'SALB-100' }]);
  expect(await api.stock('INS-GLAR')).toMatchObject({ shortfall: 2 });
  expect(await api.stock('MASK-50')).toMatchObject({ backordered: 6 });
  expect(await api.stock('BP-MONITOR')).toMatchObject({ onHand: 24, committed: 1 });
  expect(await api.stock('AMOX-500')).toMatchObject({ unavailable: { shortDated: 36 } });
  expect((await api.stock('FIRST-AID')).available).toBeGreaterThan(0);
  expect(await list('/v1/lots?status=quarantined')).toMatchObject([{ lot: 'OM401', committed: 0 }]);
});

test('carts are held, paid, shipped, cancelled and abandoned, and more keep coming', async () => {
  const before = (await list('/v1/reservations')).length;
  await eventually(async () => {
    const orders = await list('/v1/reservations');
    expect(new Set(orders.map(({ status }) => status)).size).toBe(5);
    expect(orders.length).toBeGreaterThan(before);
  });
  expect((await list('/v1/reservations?status=fulfilled')).length).toBeGreaterThanOrEqual(20);
  expect(await api.audit()).toMatchObject({ ok: true });
});

test("it leaves nothing behind, and never touches the shop's own data", async () => {
  expect(readdirSync(temporary)).toEqual([expect.stringMatching(/^stockhold-demo-/)]);
  expect(await demo.stop('SIGINT')).toBe(0);

  expect(readdirSync(temporary)).toEqual([]);
  expect(await shopsOwn.query(`SELECT FROM pg_namespace WHERE nspname LIKE 'stockhold%'`)).toEqual([]);
});
