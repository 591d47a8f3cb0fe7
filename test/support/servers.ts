import { type ChildProcess, execFile, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, closeSync, mkdtempSync, openSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Redis } from 'ioredis';
import pg from 'pg';
import { newestServer } from '../../src/hosts/cluster/binaries.js';
import {
  failureWithLog,
  initialise,
  launch,
  serverAccount,
  SUPERUSER,
} from '../../src/hosts/cluster/postgres-server.js';

export interface TestServer {
  url: string;
  port: number;
  /** Changes with each `start()`. */
  readonly pid: number;
  /** The server's data directory. */
  dir: string;
  /** Ends the server abruptly and keeps its files. */
  crash(): Promise<void>;
  /** Starts it again on the same port and files, after `crash()` or a kill. */
  start(): Promise<void>;
  /** Ends the server and removes its files. */
  stop(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

// Reads the server's current process id until its input closes, which happens however the tests end.
const JANITOR = `
  while read -r line; do pid=$line; done
  if [ -n "$pid" ]; then kill -s "$2" "$pid"; kill -s CONT "$pid"; fi
  rm -rf "$1" || { sleep 2; rm -rf "$1"; }`;

/** A temporary directory that is removed, and its server ended, even if this process is killed. */
export function scratch(name: string, signal: 'QUIT' | 'KILL' | 'TERM') {
  const root = mkdtempSync(join(tmpdir(), `stockhold-test-${name}-`));
  const janitor = spawn('sh', ['-c', JANITOR, 'janitor', root, signal], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  janitor.unref();
  (janitor.stdin as any).unref();
  return { root, log: join(root, 'server.log'), signal, janitor };
}

const isRunning = (child: ChildProcess) => child.exitCode === null && child.signalCode === null;

async function ended(child: ChildProcess, end: () => void) {
  if (!isRunning(child)) return;
  child.ref();
  end();
  await once(child, 'exit');
}

export async function supervise(
  { log, signal, janitor }: ReturnType<typeof scratch>,
  address: Pick<TestServer, 'url' | 'port' | 'dir'>,
  run: () => ChildProcess,
  ping: () => Promise<void>,
): Promise<TestServer> {
  let child: ChildProcess;
  const report = (pid = '') => janitor.stdin.writable && janitor.stdin.write(`${pid}\n`);
  const server: TestServer = {
    ...address,
    get pid() {
      return child.pid!;
    },
    async start() {
      const deadline = Date.now() + 45_000;
      while (Date.now() < deadline) {
        // A killed server's backends, or a passing client socket on its port, can fail a launch.
        if (!child || !isRunning(child)) {
          child = run().once('exit', () => report());
          await once(child, 'spawn');
          report(String(child.pid));
        }
        try {
          return await ping();
        } catch {
          await sleep(50);
        }
      }
      throw failureWithLog(`The test server at ${address.url} did not start.`, log);
    },
    crash: () =>
      ended(child, () => {
        child.kill(`SIG${signal}`);
        child.kill('SIGCONT');
      }),
    async stop() {
      await server.crash();
      await ended(janitor, () => janitor.stdin.end());
    },
  };
  await server.start();
  return server;
}

async function copyAsStandby(primary: TestServer, bin: string, dir: string) {
  const run = promisify(execFile);
  const options = ['--write-recovery-conf', '--checkpoint=fast', '--no-sync'];
  await run(join(bin, 'pg_basebackup'), [`--dbname=${primary.url}`, `--pgdata=${dir}`, ...options]);
  const account = serverAccount();
  if (account) await run('chown', ['-R', `${account.uid}:${account.gid}`, dir]);
}

export async function startPostgres(
  options: { durable?: boolean; settings?: Record<string, string>; standbyOf?: TestServer } = {},
): Promise<TestServer> {
  const installation = newestServer();
  const place = scratch('postgres', 'QUIT');
  // Lets a test running as root point PostgreSQL's own tools at the data directory.
  chmodSync(place.root, 0o711);
  const server = { installation, dir: join(place.root, 'data'), log: place.log };
  if (options.standbyOf) await copyAsStandby(options.standbyOf, installation.bin, server.dir);
  else await initialise(server, ['--auth=trust', '--no-sync']);
  const port = await freePort();
  const url = `postgres://${SUPERUSER}@127.0.0.1:${port}/postgres`;
  const settings = {
    listen_addresses: '127.0.0.1',
    port: String(port),
    unix_socket_directories: '',
    max_connections: '500',
    ...(options.durable ? {} : { fsync: 'off', full_page_writes: 'off' }),
    ...options.settings,
  };
  return supervise(
    place,
    { url, port, dir: server.dir },
    () => launch(server, settings),
    () => pingPostgres(url),
  );
}

async function pingPostgres(url: string) {
  const client = new pg.Client(url);
  await client.connect();
  await client.end();
}

/** In transaction mode, and handing each transaction to another server process. */
export async function startPgBouncer(databaseUrl: string): Promise<TestServer> {
  const place = scratch('pgbouncer', 'KILL');
  chmodSync(place.root, 0o711);
  const port = await freePort();
  const url = Object.assign(new URL(databaseUrl), { port: String(port) }).href;
  const file = join(place.root, 'pgbouncer.ini');
  writeFileSync(
    file,
    `[databases]
* = host=127.0.0.1 port=${new URL(databaseUrl).port} user=${SUPERUSER}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
`,
  );
  const run = () => background(process.env.TEST_PGBOUNCER!, [file], place.log, serverAccount());
  return supervise(place, { url, port, dir: place.root }, run, () => pingPostgres(url));
}

export function background(program: string, args: string[], log: string, options: SpawnOptions = {}) {
  const output = openSync(log, 'a');
  const child = spawn(program, args, { ...options, stdio: ['ignore', output, output] });
  closeSync(output);
  child.unref();
  return child;
}

export async function startRedis(
  options: { port?: number; settings?: Record<string, string> } = {},
): Promise<TestServer> {
  const place = scratch('redis', 'KILL');
  const port = options.port ?? (await freePort());
  const url = `redis://127.0.0.1:${port}`;
  const settings = {
    bind: '127.0.0.1',
    port: String(port),
    dir: place.root,
    logfile: place.log,
    save: '',
    databases: '1024',
    ...options.settings,
  };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);
  return supervise(
    place,
    { url, port, dir: place.root },
    () => background('redis-server', args, place.log),
    async () => {
      const client = new Redis(url, { lazyConnect: true, retryStrategy: () => null });
      client.on('error', () => undefined);
      await client.connect();
      await client.quit();
    },
  );
}
