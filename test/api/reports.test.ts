import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../src/limits.js';
import { Database } from '../../src/platform/database/database.js';
import { ReportPool } from '../../src/platform/database/report-pool.js';
import { STRETCH } from '../../src/store/reservation-pages.js';
import { ADMIN_KEY, type Api, ok } from '../support/api.js';
import { eventually } from '../support/service.js';
import { openShop, times, verdict, verdictOf } from './fixtures.js';

const { api, app, db } = await openShop({ poolSize: 4 });

async function pages(path: string, caller: Api = api) {
  const found = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await ok(caller.get(`/v1/${path}&cursor=${cursor}`));
    found.push(page.data);
    cursor = page.nextCursor;
  }
  return found;
}

describe('the list of reservations', () => {
  const references = async (filters: string, caller?: Api) =>
    (await pages(`reservations?${filters}&limit=1`, caller)).flat().map((it) => it.reference);

  test('filters by client, customer, missing units and part of a reference or id', async () => {
    const web = await api.as('checkout', 'web');
    await api.item('PEN', {}, 9);
    await api.item('INK', { backorderLimit: 5 }, 1);
    const first = await web.hold({ PEN: 1 }, { reference: 'Web-100%', customer: 'c1' });
    await ok(web.act(await web.hold({ PEN: 1 }, { reference: 'ÉTÉ-100', customer: 'c1' }), 'release'));
    await api.paid({ INK: 1, PEN: 1 }, { reference: 'lost', customer: 'c2' });
    await ok(api.adjust('lost', { sku: 'INK', delta: -1 }));
    await api.hold({ INK: 1 }, { reference: 'waiting', ttlSeconds: 60 });

    expect(await references('client=web')).toEqual(['ÉTÉ-100', 'Web-100%']);
    expect(await references('customer=c1&first=oldest')).toEqual(['Web-100%', 'ÉTÉ-100']);
    expect(await references('customer=c1&status=held')).toEqual(['Web-100%']);
    expect(await references('short=true')).toEqual(['waiting', 'lost']);
    expect(await references('short=true&customer=c2')).toEqual(['lost']);
    expect(await references('short=false')).toEqual(['ÉTÉ-100', 'Web-100%']);
    expect(await references('q=wEB-1')).toEqual(['Web-100%']);
    expect(await references('q=%25')).toEqual(['Web-100%']);
    expect(await references('q=été')).toEqual(['ÉTÉ-100']);
    expect(await references(`q=${first.id.slice(-14).toUpperCase()}&sku=PEN`)).toEqual(['Web-100%']);
    for (const others of ['client=admin', 'customer=c2', 'q=lost', 'short=true'])
      expect(await references(others, web)).toEqual([]);
    await db.advance(61);
    expect(await references('short=true')).toEqual(['lost']);
  });

  test('searches past any number of orders that do not match', async () => {
    await db.query(`
      INSERT INTO stockhold.reservations (id, client_id, status, version, min_shelf_life_days, late, item_ids, lines, reference)
      SELECT ('01000000-0000-7000-8000-' || lpad(n::text, 12, '0'))::uuid, (SELECT id FROM stockhold.clients WHERE name = 'web'),
        'released', 1, 0, false, '{}', '[]', CASE n WHEN 1 THEN 'needle-1' WHEN ${STRETCH} THEN 'needle-2' END
      FROM generate_series(1, ${STRETCH + 10}) n`);
    expect((await ok(api.get('/v1/reservations?q=needle-1'))).data).toHaveLength(1);
    expect(await references('q=needle')).toEqual(['needle-2', 'needle-1']);
    expect(await references('q=needle&first=oldest&status=released')).toEqual(['needle-1', 'needle-2']);
  });
});

test('a page of large rows ends early, and the list goes on from there', async () => {
  const bulk = await api.as('checkout', 'bulk');
  await api.item('BULK');
  const note = '語'.repeat(LIMITS.noteLength);
  const lines = Array(300).fill({ sku: 'BULK', delta: 1 });
  await ok(api.post('/v1/stock/adjustments', { reason: 'received', note, lines }));
  await times(100, () => bulk.hold({ BULK: 1 }, { metadata: { text: 'x'.repeat(16_000) } }));
  await api.item('SERIAL', { tracking: 'serial' });
  await api.receive(
    ...Array.from({ length: 5_000 }, (_, n) => ({ sku: 'SERIAL', lot: `S${n}X`, expiresOn: null, delta: 1 })),
  );
  await api.receive(
    ...Array.from({ length: 400 }, (_, n) => ({ sku: 'SERIAL', lot: `T${n}X`, expiresOn: null, delta: 1 })),
  );
  await times(2, () => api.hold({ SERIAL: 2_700 }));

  for (const [path, count] of [
    ['movements?sku=BULK&kind=adjusted', 300],
    ['reservations?client=bulk', 100],
    ['reservations?sku=SERIAL', 2],
  ] as const) {
    const found = await pages(`${path}&limit=1000`);
    expect(found).toHaveLength(2);
    expect(new Set(found.flat().map(({ id }) => id)).size).toBe(count);
    for (const page of found)
      expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(1.1 * LIMITS.pageBytes);
  }
});

describe('while reports are held up', () => {
  const waiting = () =>
    db.query(`SELECT FROM pg_stat_activity
      WHERE datname = current_database() AND application_name = 'stockhold-reports' AND wait_event_type = 'Lock'`);
  const blocked = (count: number) => eventually(async () => expect(await waiting()).toHaveLength(count));

  /** Every report here reads the causes, which checkout does not write. */
  async function holdUp(until: AsyncDisposableStack) {
    const blocker = await db.connect();
    await blocker.query('BEGIN; LOCK stockhold.causes');
    until.defer(() => blocker.end());
  }
  const SUMMARY = '/v1/movements/summary?sku=PEN';

  test('keys, readiness, lists and checkout go on, the one who floods is refused, and clients take turns', async () => {
    const [flooder, other, fresh] = await Promise.all([
      api.as('read', 'flood'),
      api.as('read'),
      api.as('checkout'),
    ]);
    const answered: string[] = [];
    const ask = (caller: Api, name: string, path = SUMMARY) =>
      caller.get(path).then((answer) => answered.push(`${name} ${verdictOf(answer)}`));
    let pending: Promise<unknown>;
    {
      await using held = new AsyncDisposableStack();
      await holdUp(held);
      const flood = times(LIMITS.waitingReports + 2, () => ask(flooder, 'flood'));
      await eventually(() => expect(answered).toEqual(['flood 503 overloaded']));
      pending = Promise.all([flood, ask(other, 'other'), times(5, () => flooder.get('/v1/movements'))]);
      await blocked(3);
      await fresh.hold({ PEN: 1 });
      await ok(api.get('/readyz'));
      await ok(other.get('/v1/items'));
    }
    await pending;
    expect(answered.slice(1, 4)).toEqual(['flood 200', 'other 200', 'flood 200']);
    expect(answered.filter((it) => it === 'flood 200')).toHaveLength(LIMITS.waitingReports + 1);
  });

  test.each([SUMMARY, '/v1/movements', '/v1/exports/movements.csv', '/v1/exports/summary.csv'])(
    '%s stops when its callers hang up',
    async (path) => {
      await using held = new AsyncDisposableStack();
      await holdUp(held);
      const caller = new AbortController();
      const options = { headers: { authorization: `Bearer ${ADMIN_KEY}` }, signal: caller.signal };
      const asking = times(4, () => fetch(api.url + path, options).catch(() => undefined));
      await eventually(async () => expect(await waiting()).not.toEqual([]));
      caller.abort();
      await asking;
      await blocked(0);
      await sleep(100);
      expect(await waiting()).toEqual([]);
      expect(await verdict(api.get('/v1/audit'))).toBe('200');
    },
  );

  test('one that takes too long is ended, and says so', async () => {
    const shares = { name: 'reports', running: 1, runningPerClient: 1, waitingPerClient: 1 };
    const pool = new ReportPool(app.get(Database).watch.poolOptions('stockhold-reports'), shares);
    await using held = new AsyncDisposableStack();
    await holdUp(held);
    const slow = pool.run((database) => database.query('SELECT FROM stockhold.causes'), undefined, 0.2);
    await expect(slow).rejects.toMatchObject({
      code: 'unavailable',
      detail: expect.stringContaining('0.2 s'),
    });
    await blocked(0);
    expect(await pool.run((database) => database.query('SELECT 1 AS one'), undefined, 5)).toEqual([
      { one: 1 },
    ]);
    await pool.close();
  });
});
