// Data that format 1 wrote must open, whole, in this release. The test knows nothing of today's tables.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Papa from 'papaparse';
import { Webhook } from 'standardwebhooks';
import { findInstallations } from '../../src/hosts/cluster/binaries.js';
import { follow, startReceiver, webhookShows } from '../events/support.js';
import { Api, linesOf, ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { CLI, eventually, spawnService } from '../support/service.js';
import { type Answered, answered, ask, FILES, readRecording, stopClock, walk } from './recording.js';

const { now, kept, reads, walks, replays } = readRecording();
const { orders, keys, webhooks } = kept;

const run = promisify(execFile);
const stockhold = (db: TestDatabase, ...args: string[]) =>
  run(process.execPath, [CLI, ...args], { env: { ...process.env, DATABASE_URL: db.url } });

/** Puts the database back as format 1 left it, with none of today's code. */
async function loadInPlace(db: TestDatabase) {
  const tool = join(findInstallations('pg_restore').at(-1).bin, 'pg_restore');
  for (const file of [FILES.backup, FILES.queue])
    await run(tool, ['--single-transaction', '--no-owner', `--dbname=${db.url}`, file]);
}

const rowsOf = (csv: string) => Papa.parse<string[]>(csv, { delimiter: ',', skipEmptyLines: true }).data;

/** Format 1 left some items out of these lists, such as those that were never stocked. */
const isIncomplete = ({ path }: Answered) => /attention=(low|out)/.test(path);

/** Format 1 listed keys in no stated order. */
const isUnordered = ({ path }: Answered) => path.startsWith('/v1/keys?');

const rowsIn = (pages: Answered[]) => pages.flatMap(({ answer }) => answer.data);

/** Format 1 called the stock at a closed location quarantined, and gave a movement no reference of its order. */
function asFormat1(key: string, value: any) {
  if (value?.orderReference && value.reference === value.orderReference) return { ...value, reference: null };
  if (key === 'unavailable') return { ...value, quarantined: value.quarantined + value.closed };
  return value?.location === 'shed' && value.unsellableBecause === 'closed'
    ? { ...value, unsellableBecause: 'quarantined' }
    : value;
}

/** Later releases may add fields and last columns, reword an error and write cursors in another way. */
function expectAsBefore(before: Answered, { status, answer }: Answered) {
  let [expected, actual] = [structuredClone(before.answer), JSON.parse(JSON.stringify(answer), asFormat1)];
  if (before.status >= 400) expected = { code: expected.code };
  else if (typeof expected === 'string' && status === 200) {
    expected = rowsOf(expected);
    const rows = rowsOf(answer);
    const [own, orders] = ['reference', 'order_reference'].map((name) => rows[0].indexOf(name));
    actual = rows.map((row) =>
      (row[orders] && row[own] === row[orders] ? row.with(own, '') : row).slice(0, expected[0].length),
    );
  } else if (expected.nextCursor) expected.nextCursor = expect.any(String);
  else if (expected.counts) {
    for (const count of ['lowItems', 'outItems']) {
      expect(answer.counts[count]).toBeGreaterThanOrEqual(expected.counts[count]);
      delete expected.counts[count];
    }
  }
  // The path is the key so that a failure names it.
  expect({ [before.path]: { status, answer: actual } }).toMatchObject({
    [before.path]: { status: before.status, answer: expected },
  });
}

describe.each([
  ['in place', loadInPlace],
  ['by restore', (db: TestDatabase) => stockhold(db, 'restore', FILES.backup)],
])('format 1, upgraded %s', (_, load) => {
  let db: TestDatabase;
  let service: Awaited<ReturnType<typeof spawnService>>;
  let api: Api, web: Api, depot: Api;
  const start = (role: string) =>
    spawnService({ DATABASE_URL: db.url, STOCKHOLD_WEBHOOK_ALLOW: '127.0.0.1' }, ['serve', '--role', role]);

  beforeAll(async () => {
    db = await TestDatabase.create();
    await load(db);
    await stopClock(db, now);
    service = await start('api');
    api = service.api;
    [web, depot] = [new Api(api.url, keys.web), new Api(api.url, keys.depot)];
  });
  afterAll(() => service?.stop());

  test('every read and export answers as it did', async () => {
    for (const read of reads) expectAsBefore(read, await answered(api.url, read));
  });

  test('a process of format 1 that is left running can write nothing, and none can start', async () => {
    await using cleanUp = new AsyncDisposableStack();
    const old = cleanUp.adopt(await db.connect(), (it) => it.end());
    await old.query(`SET application_name = 'stockhold'`);
    for (const sql of [
      'UPDATE stockhold.api_keys SET revoked_at = now()',
      `INSERT INTO stockhold.sessions VALUES ('hash', NULL, now())`,
      'UPDATE stockhold.webhooks SET enabled = false',
      'UPDATE stockhold.locations SET sellable = false',
      'DELETE FROM stockhold.imports',
      'DELETE FROM stockhold.events',
      'DELETE FROM stockhold.idempotency',
    ])
      await expect(old.query(sql)).rejects.toThrow(/Stop this 0.1.0 process/);
    for (const sql of ['SELECT id FROM stockhold.installation', 'SELECT lease FROM stockhold.items'])
      await expect(old.query(sql)).rejects.toThrow(/does not exist/);
  });

  test('every list has the same pages', async () => {
    for (const before of walks) {
      const { method, path, key } = before[0];
      const pages = await walk(api.url, { method, path, key });
      if (isIncomplete(before[0])) {
        const skusOf = (all: Answered[]) => rowsIn(all).map(({ sku }) => sku);
        expect(skusOf(pages)).toEqual(expect.arrayContaining(skusOf(before)));
      } else if (isUnordered(before[0])) {
        const byId = (all: Answered[]) => rowsIn(all).sort((a, b) => a.id.localeCompare(b.id));
        expect(byId(pages)).toMatchObject(byId(before));
      } else before.forEach((page, index) => expectAsBefore(page, pages[index]));
    }
    expect((await follow(api, kept.feedCursor)).events).toEqual([]);
  });

  test('the cursors that it gave out go on from the same place', async () => {
    for (const page of walks.flatMap((pages) => pages.slice(1)))
      if (!isIncomplete(page) && !isUnordered(page)) expectAsBefore(page, await answered(api.url, page));
  });

  test('a write that is sent again gets its first answer and does nothing', async () => {
    // Any command may first free overdue holds and leave expired lots, which the system does in its own name.
    const byCallers = async () =>
      (await ok(api.get('/v1/movements?limit=1000'))).data.filter(({ client }) => client !== 'system');
    const ledger = await byCallers();
    for (const write of replays) {
      const { status, headers, body } = await ask(api.url, write);
      expectAsBefore(write, { ...write, status, answer: body });
      expect(headers.get('idempotent-replayed')).toBe('true');
    }
    const reserve = replays.find(({ path }) => path === '/v1/reservations');
    const other = await ask(api.url, { ...reserve, body: { lines: linesOf({ TEA: 19 }) } });
    expect(other.body.code).toBe('idempotency_key_reused');
    expect(await byCallers()).toEqual(ledger);
  });

  test('a worker finishes what was left undone', async () => {
    await db.setClock(now);
    const receiver = await startReceiver();
    for (const [name, { id }] of Object.entries<{ id: string }>(webhooks))
      await ok(api.patch(`/v1/webhooks/${id}`, { url: `${receiver.url}/${name}`, enabled: true }));
    await ok(api.post(`/v1/webhooks/${webhooks.broken.id}/deliveries/retry`));
    const worker = await start('worker');
    try {
      for (const id of kept.imports) {
        await eventually(async () =>
          expect(await ok(api.get(`/v1/imports/${id}`))).toMatchObject({ status: 'completed', applied: 2 }),
        );
      }
      // The first file had been applied, and not yet recorded as such.
      expect(await api.stock('ZERO')).toMatchObject({ onHand: 7 });
      expect(await api.stock('FILED')).toMatchObject({ onHand: 12 + 5 + 4 });
      expect((await api.stock('SALVE')).lots).toMatchObject([
        { lot: 'S1', location: 'north', expiresOn: '2029-05-31', onHand: 11 },
      ]);

      const news = async (type: string) => (await follow(api, kept.feedCursor, `types=${type}`)).events;
      await eventually(async () => {
        expect(await news('reservation.expired')).toMatchObject([{ data: orders.overdue }]);
        expect(await news('lot.expired')).toMatchObject([{ data: { sku: 'MILK', lot: 'TONIGHT' } }]);
      });
      expect((await api.reservation(orders.onMilk)).lines[0].allocations).toMatchObject([{ lot: 'FRESH' }]);

      for (const webhook of Object.values<{ id: string }>(webhooks))
        await webhookShows(api, webhook, { pending: 0, dead: 0 });
      const sentTo = (name: string) => receiver.requests.filter(({ path }) => path.endsWith(name));
      const lotsSent = sentTo('broken').map(({ event }) => event.data.lot);
      expect(lotsSent.sort()).toEqual(['SHORT', 'SN-3']);
      expect(sentTo('paused').map(({ event }) => event)).toEqual(
        expect.arrayContaining((await follow(api, '', 'types=stock.adjusted')).events),
      );
      const [{ body, headers }] = sentTo('healthy');
      for (const secret of [webhooks.healthy.secret, kept.rotatedSecret])
        expect(new Webhook(secret).verify(body, headers)).toHaveProperty('type');
    } finally {
      await worker.stop();
      receiver.stop();
    }
  });

  test('open orders go on', async () => {
    const onHand = async (sku: string) => (await api.stock(sku)).onHand;
    const [mugs, tea] = [await onHand('MUG'), await onHand('TEA')];
    // Two gift sets as they were made up then, and a mug.
    expect(await ok(depot.act(orders.oldRecipe, 'fulfill'))).toMatchObject({ status: 'fulfilled' });
    expect([await onHand('MUG'), await onHand('TEA')]).toEqual([mugs - 3, tea - 4]);

    expect((await web.act(orders.live, 'confirm', { expectedVersion: 2 })).body.code).toBe('stale_version');
    expect(await ok(web.act(orders.live, 'confirm', { expectedVersion: 3 }))).toMatchObject({ late: false });
    for (const order of [orders.overdue, orders.expired])
      expect(await ok(web.act(order, 'confirm'))).toMatchObject({ status: 'confirmed', late: true });
    // Its buyer has been refunded, so stock that comes back changes nothing.
    await ok(api.act(orders.tookLast, 'release'));
    expect((await web.act(orders.refusedLate, 'confirm')).body.code).toBe('reservation_expired');

    const amox = (lot: string, quantity: number) => ({ lines: [{ sku: 'AMOX', lot, quantity }] });
    expect((await depot.act(orders.partShipped, 'fulfill', amox('L1', 1))).body.code).toBe(
      'lot_not_sellable',
    );
    await ok(depot.act(orders.partShipped, 'fulfill', amox('L2', 4)));
    expect((await depot.act(orders.partShipped, 'returns', amox('L1', 2))).body.code).toBe(
      'quantity_exceeded',
    );
    await ok(depot.act(orders.partShipped, 'returns', amox('L1', 1)));

    // Paid orders are covered first.
    await depot.receive({ sku: 'VASE', delta: 2 }, { sku: 'PREORDER', delta: 4 });
    const lineOf = async (order: { id: string }) => (await api.reservation(order)).lines[0];
    expect(await lineOf(orders.short)).toMatchObject({ shortfall: 0 });
    expect(await lineOf(orders.shortHold)).toMatchObject({ shortfall: 1 });
    expect(await lineOf(orders.backordered)).toMatchObject({ backordered: 0 });
    expect(await lineOf(orders.backorderedHold)).toMatchObject({ backordered: 1 });
  });

  test('new work follows the old', async () => {
    expect((await web.reserve({ TEA: 1 }, { reference: 'again' })).body.code).toBe('reference_in_use');
    const order = await web.paid({ GIFT: 1 });
    expect((await ok(api.get('/v1/reservations?limit=1'))).data).toMatchObject([{ id: order.id }]);
    const [newest] = (await ok(api.get('/v1/movements?limit=1'))).data;
    expect(newest.reservationId).toBe(order.id);
    expect((await ok(api.post('/v1/items', {}))).sku).toBe('PRD-0002');

    const count = { reason: 'counted', lines: [{ sku: '00777', setTo: 3, expected: 4 }] };
    expect((await depot.post('/v1/stock/adjustments', count)).body.code).toBe('item_leased');
    await ok(depot.post('/v1/stock/adjustments', count, { 'lease-token': kept.leaseToken }));
    const stale = { sku: 'SPOON', setTo: 1, asOf: '2026-11-01T00:00:00Z' };
    expect((await ok(depot.adjust('counted', stale))).lines).toMatchObject([{ skipped: true }]);
    expect((await depot.adjust('received', { sku: 'PUMP', lot: 'SN-5', delta: 1 })).body.code).toBe(
      'quantity_exceeded',
    );

    const ids = (await follow(api)).events.map(({ id }) => Number(id));
    expect(ids).toEqual(ids.map((_, index) => ids[0] + index));
    expect((await stockhold(db, 'audit')).stdout).toContain('The audit is clean.');
  });
});
