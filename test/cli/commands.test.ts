import { execFile } from 'node:child_process';
import { MIGRATIONS } from '../../migrations/index.js';
import { configFromEnvironment } from '../../src/platform/config.js';
import { times, verdict } from '../api/fixtures.js';
import { ADMIN_KEY, Api, ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { CLI, eventually, spawnService } from '../support/service.js';
import { DAMAGE_COUNTERS, REJECT_POISON } from '../support/tables.js';

function stockhold(environment: object, ...args: string[]) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(
      process.execPath,
      [CLI, ...args],
      { env: { ...process.env, ...environment } },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

test('of several processes that migrate at once, one does the work and all succeed', async () => {
  const db = await TestDatabase.create();
  const blocker = await db.connect();
  await blocker.query('BEGIN; CREATE SCHEMA stockhold');
  const runs = times(3, () => stockhold({ DATABASE_URL: db.url }, 'migrate'));
  const WAITING = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND pg_blocking_pids(pid) <> '{}'`;
  await eventually(async () => expect(await db.query(WAITING)).toHaveLength(3));
  await blocker.end();
  const said = (await runs).map(({ code, stdout, stderr }) => `${code} ${stdout}${stderr}`.trim()).sort();
  expect(said).toEqual([
    expect.stringMatching(/^0 Applied /),
    ...Array(2).fill('0 The database is up to date.'),
  ]);
  expect(await db.query('SELECT FROM stockhold.migrations')).toHaveLength(MIGRATIONS.length);
});

test('the first start shows an admin key, and no other start does', async () => {
  const { url } = await TestDatabase.create();
  const servers = await times(2, () => spawnService({ DATABASE_URL: url, STOCKHOLD_ADMIN_KEY: '' }));
  try {
    const shown = servers.flatMap((it) => it.output().match(/sh_[\w-]{20,}/g) ?? []);
    expect(shown).toHaveLength(1);
    for (const { api } of servers)
      expect(await verdict(new Api(api.url, shown[0]).get('/v1/keys'))).toBe('200');
  } finally {
    expect(await Promise.all(servers.map((it) => it.stop()))).toEqual([0, 0]);
  }
});

describe('beside a running service', () => {
  const PASSWORD = 'database-password-7';
  let db: TestDatabase;
  let server: Awaited<ReturnType<typeof spawnService>>;
  const run = (...args: string[]) => stockhold({ DATABASE_URL: db.url }, ...args);
  beforeAll(async () => {
    db = await TestDatabase.create();
    const { href } = Object.assign(new URL(db.url), { password: PASSWORD });
    server = await spawnService({ DATABASE_URL: href, STOCKHOLD_LOG_LEVEL: 'debug' });
  });
  afterAll(() => server.stop());

  test('keys are made, listed without their secrets, and revoked', async () => {
    const secret = (await run('keys', 'create', '--client', 'web shop', '--scope', 'checkout')).stdout.trim();
    const look = () => verdict(new Api(server.api.url, secret).get('/v1/reservations'));
    expect(await look()).toBe('200');
    const { stdout } = await run('keys');
    expect(stdout).toMatch(/^\S+ +checkout .* web shop\n$/);
    expect(stdout).not.toContain(secret);
    expect(await run('keys', 'revoke', stdout.split(' ')[0])).toMatchObject({ code: 0 });
    await eventually(async () => expect(await look()).toBe('401 unauthorized'));
  });

  test('the audit names counters damaged by hand, and a repair restores them from the ledger', async () => {
    const { api } = server;
    await Promise.all([api.item('BENT', { backorderLimit: 1 }, 5), api.item('GONE', { tracking: 'lot' })]);
    await api.receive({ sku: 'GONE', lot: 'L', expiresOn: '2099-01', delta: 3 });
    await api.hold({ BENT: 6, GONE: 1 });
    const stock = () => Promise.all(['BENT', 'GONE'].map(api.stock));
    const before = await stock();
    await db.query(DAMAGE_COUNTERS);
    expect((await api.audit()).problems).toContainEqual({
      sku: 'BENT',
      location: 'main',
      lot: null,
      counter: 'onHand',
      recorded: 9,
      expected: 5,
      against: 'ledger',
    });
    expect(await run('audit')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('"GONE" lot "L" at "main": onHand is 0'),
    });
    expect(await run('audit', '--repair')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Repaired 2'),
    });
    expect([await api.audit(), await stock()]).toEqual([{ ok: true, problems: [] }, before]);
  });

  test('the log is JSON and holds no secret, even at debug level and after a failure', async () => {
    const { api } = server;
    const till = await api.as('admin', 'till');
    await till.item('LOGGED', {}, 1);
    const { token } = await ok(till.put('/v1/items/LOGGED/lease'));
    await new Api(api.url, 'sh_mistyped-key').get('/v1/items');
    await db.query(REJECT_POISON);
    const failed = await till.reserve(
      { LOGGED: 1 },
      { reference: 'poison', metadata: { email: 'buyer-address' } },
    );
    expect(JSON.stringify(failed.body)).not.toContain('constraint');
    await eventually(() => expect(server.output()).toContain('"status":500'));
    for (const secret of [ADMIN_KEY, till.key, token, PASSWORD, 'sh_mistyped-key', 'buyer-address'])
      expect(server.output()).not.toContain(secret);
    const records = server
      .output()
      .trim()
      .split('\n')
      .filter((line) => !line.includes('listening on'));
    expect(records.map((line) => JSON.parse(line))).toContainEqual(
      expect.objectContaining({ level: 'error' }),
    );
  });

  test.each<[string, () => object, string[], RegExp]>([
    ['a role without a database', () => ({}), ['serve', '--role', 'worker'], /needs DATABASE_URL/],
    ['a short admin key', () => ({ STOCKHOLD_ADMIN_KEY: PASSWORD }), ['serve'], /STOCKHOLD_ADMIN_KEY .*32/],
    [
      'a port in use',
      () => ({ DATABASE_URL: db.url, PORT: new URL(server.api.url).port }),
      ['serve'],
      /Port \d+ is in use/,
    ],
    [
      'a missing database',
      () => ({ DATABASE_URL: `${db.url.replace('@', `:${PASSWORD}@`)}_no` }),
      ['migrate'],
      /does not exist/,
    ],
    [
      'an unknown key',
      () => ({ DATABASE_URL: db.url }),
      ['keys', 'revoke', crypto.randomUUID()],
      /No key has/,
    ],
  ])('%s ends in one line that names the cause', async (_name, environment, args, cause) => {
    const { code, stderr } = await stockhold(environment(), ...args);
    expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringMatching(cause)]]);
    expect(stderr).not.toContain(PASSWORD);
  });
});

test.each([
  ['PORT', '65536'],
  ['PORT', 'eighty'],
  ['DATABASE_URL', 'mysql://shop:secret@db/shop'],
  ['REDIS_URL', 'cache:6379'],
  ['STOCKHOLD_HOLD_SECONDS', '30m'],
  ['STOCKHOLD_HOLD_SECONDS', '604801'],
  ['STOCKHOLD_LOG_LEVEL', 'loud'],
])('%s=%s is refused by name, without repeating the value', (name, value) => {
  const read = () => configFromEnvironment({}, { [name]: value });
  expect(read).toThrow(new RegExp(`^${name} `));
  expect(read).not.toThrow(value);
});
