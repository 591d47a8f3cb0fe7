import { Database } from '../../src/platform/database/database.js';
import { addressesOf } from '../../src/platform/database/address.js';
import { Queues } from '../../src/platform/queue/queues.js';
import { ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { eventually, startService } from '../support/service.js';
import { setDefault, started } from './fixtures.js';

test("answers do not depend on the database's defaults", async () => {
  const db = await TestDatabase.create();
  const defaults = [
    `DateStyle = 'SQL, DMY'`,
    `TimeZone = 'Pacific/Chatham'`,
    `IntervalStyle = 'sql_standard'`,
    `extra_float_digits = -10`,
    `standard_conforming_strings = off`,
    `default_transaction_isolation = 'serializable'`,
    `search_path = ''`,
  ];
  for (const setting of defaults) await setDefault(db, setting);
  const { api } = await started(startService({}, db));
  await api.item('A', { tracking: 'lot' });
  await api.receive({ sku: 'A', lot: 'L', expiresOn: '2091-03-04', delta: 5 });
  const hold = await api.hold({ A: 1 });

  expect(await api.reservation(hold)).toEqual(hold);
  expect((await ok(api.get('/v1/lots'))).data).toMatchObject([{ expiresOn: '2091-03-04' }]);
  const instant = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/;
  expect((await ok(api.get('/v1/events'))).data[0].createdAt).toMatch(instant);
  const file = await ok(api.get('/v1/exports/stock.csv'));
  expect(file).toContain('2091-03-04');
  expect(file).toMatch(instant);
});

test("the URL's options reach every connection, and its application_name renames none", async () => {
  const db = await TestDatabase.create();
  const databaseUrl = `${db.url}?options=-c%20work_mem%3D7MB&application_name=shop`;
  const { api, app } = await started(startService({ role: 'all', databaseUrl }, db));
  await api.item('A', {}, 1);
  expect(await app.get(Database).query('SHOW work_mem')).toEqual([{ work_mem: '7MB' }]);
  const names = await db.query(
    'SELECT application_name FROM pg_stat_activity WHERE datname = current_database()',
  );
  expect(names).toContainEqual({ application_name: 'stockhold-engine' });

  const queues = app.get(Queues);
  const done = [];
  queues.work('test', async (job) => done.push(job.name));
  queues.remind('test', 'job', {});
  await eventually(() => expect(done).toEqual(['job']));
});

test.each([
  ['postgres://u:p%40s@a:1,[::1]:2,c/d', ['a 1', '::1 2', 'c '], { user: 'u', password: 'p@s', dbname: 'd' }],
  ['postgresql:///d?host=a,b&port=7&user=u', ['a 7', 'b 7'], { user: 'u', dbname: 'd' }],
  ['postgres://u:50%@x@%2Ftmp%2Fs:5/d', ['/tmp/s 5'], { password: '50%@x' }],
  ['postgres://a/d?ssl=true', ['a '], { sslmode: 'verify-full' }],
  ['postgres://a/d?sslmode=no-verify&sslrootcert=f', ['a '], { sslmode: 'require' }],
  ['postgres://a/d?sslmode=require&sslrootcert=f', ['a '], { sslmode: 'verify-ca' }],
  ['postgres://a/d?sslmode=verify-ca&sslrootcert=system', ['a '], { sslmode: 'verify-full' }],
  ['postgres://a/d?statement_timeout=9', ['a '], { options: '-c statement_timeout=9' }],
])('reads %s', (url, servers, shared) => {
  const addresses = addressesOf(url);
  expect(addresses.map(({ host, port = '' }) => `${host} ${port}`)).toEqual(servers);
  expect(addresses.at(-1)).toMatchObject(shared);
});

test('a URL that cannot be read is refused without being repeated', () => {
  expect(() => addressesOf('postgres://u:se/cret@a/d')).toThrow(/^(?!.*cret).*percent-encoded/);
  expect(() => addressesOf('postgres://a/d?sslmode=yes')).toThrow(/sslmode must be/);
});
