import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { newestServer } from '../../src/hosts/cluster/binaries.js';
import { postmasterPid, stopPostmaster } from '../../src/hosts/cluster/postmaster.js';
import { afterTest, eventually, sql, tempDir } from './fixtures.js';

const HOLDER = fileURLToPath(new URL('holder.js', import.meta.url));
const NOBODY = 65534;
const DAEMON = 1;
const isRoot = process.getuid() === 0;
const testAsRoot = isRoot ? test : test.skip;

const serverPid = (dataDir: string) => postmasterPid(join(dataDir, 'postgres'));

function dataDirOf(uid?: number) {
  const dataDir = tempDir();
  if (uid) chownSync(dataDir, uid, uid);
  afterTest(() => stopPostmaster(join(dataDir, 'postgres')));
  return dataDir;
}

async function hold(dataDir: string, uid?: number) {
  const child = spawn(process.execPath, [HOLDER, dataDir, String(uid ?? '')], {
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exit = once(child, 'exit');
  const end = async (signal: NodeJS.Signals) => {
    child.kill(signal);
    return (await exit)[0];
  };
  afterTest(() => end('SIGKILL'));
  const [line] = await once(createInterface(child.stdout), 'line');
  return { ...JSON.parse(line), pid: child.pid, exit, end };
}

const write = (url: string) => sql(url, 'CREATE TABLE kept AS SELECT 7 AS units');
const expectKept = async (url: string) => expect(await sql(url, 'TABLE kept')).toEqual([{ units: 7 }]);

const users: [string, number?][] = isRoot
  ? [
      ['root', undefined],
      ['an ordinary user', NOBODY],
    ]
  : [['an ordinary user', undefined]];

describe.each(users)('as %s', (_, uid) => {
  test('Ctrl-C leaves the server up for the drain, and the data is there at the next start', async () => {
    const dataDir = dataDirOf(uid);
    const first = await hold(dataDir, uid);
    const pid = serverPid(dataDir);
    process.kill(-first.pid, 'SIGINT');
    expect((await first.exit)[0]).toBe(0);
    expect(serverPid(dataDir)).toBeUndefined();

    const second = await hold(dataDir, uid);
    expect(serverPid(dataDir)).not.toBe(pid);
    expect(await sql(second.url, 'TABLE written_while_draining')).toEqual([]);
  });

  test('a server orphaned by kill -9 is adopted, and stopped on exit', async () => {
    const dataDir = dataDirOf(uid);
    const first = await hold(dataDir, uid);
    await write(first.url);
    const orphan = serverPid(dataDir);
    await first.end('SIGKILL');

    const second = await hold(dataDir, uid);
    expect(second.owned).toBe(true);
    expect(serverPid(dataDir)).toBe(orphan);
    await expectKept(second.url);
    expect(await second.end('SIGTERM')).toBe(0);
    expect(serverPid(dataDir)).toBeUndefined();
  });

  test('commits survive kill -9 of both processes', async () => {
    const dataDir = dataDirOf(uid);
    const first = await hold(dataDir, uid);
    await write(first.url);
    await first.end('SIGKILL');
    process.kill(serverPid(dataDir), 'SIGKILL');

    await expectKept((await hold(dataDir, uid)).url);
  });

  test('a killed server comes back at the same address while the service runs', async () => {
    const dataDir = dataDirOf(uid);
    const holder = await hold(dataDir, uid);
    await write(holder.url);
    process.kill(serverPid(dataDir), 'SIGKILL');

    await eventually(() => expectKept(holder.url));
    expect(await holder.end('SIGTERM')).toBe(0);
    expect(serverPid(dataDir)).toBeUndefined();
  });

  test('a recorded process id that now belongs to another program is neither obeyed nor signalled', async () => {
    const dataDir = dataDirOf(uid);
    const first = await hold(dataDir, uid);
    await write(first.url);
    await first.end('SIGKILL');
    process.kill(serverPid(dataDir), 'SIGKILL');
    const bystander = spawn('sleep', ['600'], { uid });
    afterTest(() => bystander.kill());
    for (const name of ['postmaster.pid', '.s.PGSQL.5432.lock']) {
      const file = join(dataDir, 'postgres', name);
      writeFileSync(file, readFileSync(file, 'utf8').replace(/^\d+/, String(bystander.pid)));
    }

    const second = await hold(dataDir, uid);
    await expectKept(second.url);
    await second.end('SIGTERM');
    expect(bystander.signalCode).toBeNull();
  });

  testAsRoot.each(['data', 'long'.repeat(30)])('another user cannot connect (%#)', async (name) => {
    const parent = dataDirOf(uid);
    chmodSync(parent, 0o755);
    const holder = await hold(join(parent, name), uid);
    afterTest(() => holder.end('SIGTERM'));
    chmodSync(join(parent, name), 0o755);
    const psql = (as?: number) =>
      spawnSync(join(newestServer().bin, 'psql'), [holder.url, '-Atc', 'SHOW listen_addresses'], {
        uid: as,
        gid: as,
        cwd: '/',
        env: { LC_ALL: 'C' },
        encoding: 'utf8',
      });

    expect(psql(uid)).toMatchObject({ status: 0, stdout: '\n' });
    expect(psql(DAEMON).stderr).toMatch(/Permission denied/);
    expect(psql(DAEMON).status).toBe(2);
  });
});

testAsRoot("root is told when the data is an ordinary user's", async () => {
  const dataDir = dataDirOf(NOBODY);
  await (await hold(dataDir, NOBODY)).end('SIGTERM');
  expect((await hold(dataDir)).error).toMatch(/belongs to another user/);
});

test('processes that start at once on a new directory share one server', async () => {
  const dataDir = dataDirOf();
  const holders = await Promise.all([1, 2, 3].map(() => hold(dataDir)));
  expect(holders.map(({ owned }) => owned).sort()).toEqual([false, false, true]);
  expect(await Promise.all(holders.map((holder) => holder.end('SIGTERM')))).toEqual([0, 0, 0]);
  expect(serverPid(dataDir)).toBeUndefined();
});
