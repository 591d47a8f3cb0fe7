import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newestServer } from '../../src/hosts/cluster/binaries.js';
import { giveToServerAccount, serverAccount } from '../../src/hosts/cluster/postgres-server.js';
import { within } from '../../src/platform/time.js';
import { TestDatabase } from '../support/database.js';
import { background, freePort, scratch, supervise, type TestServer } from '../support/servers.js';
import { eventually } from '../support/service.js';

/** What docs/production.md recommends. */
const SETTINGS = {
  ttl: 20,
  loop_wait: 1,
  retry_timeout: 8,
  synchronous_mode: true,
  synchronous_mode_strict: true,
  synchronous_node_count: 2,
  postgresql: {
    use_pg_rewind: true,
    parameters: { wal_retrieve_retry_interval: '200ms', max_connections: 200 },
  },
};

async function answers(url: string) {
  if (!(await fetch(url)).ok) throw new Error(`${url} is not ready`);
}

async function startEtcd() {
  const place = scratch('etcd', 'KILL');
  const [port, peerPort] = [await freePort(), await freePort()];
  const [url, peer] = [port, peerPort].map((it) => `http://127.0.0.1:${it}`);
  const args = [
    `--data-dir=${join(place.root, 'data')}`,
    ...['listen', 'advertise'].map((it) => `--${it}-client-urls=${url}`),
    ...['listen', 'initial-advertise'].map((it) => `--${it}-peer-urls=${peer}`),
    `--initial-cluster=default=${peer}`,
  ];
  const run = () => background('etcd', args, place.log);
  return supervise(place, { url, port, dir: place.root }, run, () => answers(`${url}/health`));
}

/** A machine: Patroni, and the PostgreSQL server that it runs. */
export class Member {
  private constructor(
    readonly name: string,
    private readonly patroni: TestServer,
    readonly api: string,
  ) {}

  static async start(name: string, etcd: TestServer) {
    const place = scratch('patroni', 'TERM');
    giveToServerAccount(place.root);
    const [port, apiPort] = [await freePort(), await freePort()];
    const at = (it: number) => ({ listen: `127.0.0.1:${it}`, connect_address: `127.0.0.1:${it}` });
    const dir = join(place.root, 'data');
    const file = join(place.root, 'patroni.yml');
    const config = {
      scope: 'shop',
      name,
      restapi: at(apiPort),
      etcd3: { hosts: `127.0.0.1:${etcd.port}` },
      watchdog: { mode: 'off' },
      bootstrap: { dcs: SETTINGS, initdb: [{ encoding: 'UTF8' }, { locale: 'C' }, 'data-checksums'] },
      postgresql: {
        ...at(port),
        data_dir: dir,
        bin_dir: newestServer().bin,
        pgpass: join(place.root, 'pgpass'),
        basebackup: { checkpoint: 'fast' },
        authentication: { superuser: { username: 'postgres' }, replication: { username: 'replicator' } },
        pg_hba: ['host all all 127.0.0.1/32 trust', 'host replication all 127.0.0.1/32 trust'],
        parameters: { unix_socket_directories: place.root },
      },
    };
    writeFileSync(file, JSON.stringify(config));
    const api = `http://127.0.0.1:${apiPort}`;
    const options = {
      ...serverAccount(),
      cwd: place.root,
      env: { PATH: process.env.PATH, HOME: place.root },
    };
    const run = () => background('patroni', [file], place.log, options);
    const address = { url: `postgres://postgres@127.0.0.1:${port}/postgres`, port, dir };
    return new Member(name, await supervise(place, address, run, () => answers(`${api}/health`)), api);
  }

  get host() {
    return `127.0.0.1:${this.patroni.port}`;
  }

  get db() {
    return new TestDatabase(this.patroni.url);
  }

  async isPrimary() {
    const asked = this.db.query('SELECT pg_is_in_recovery() AS standby').catch(() => undefined);
    return (await within(1_000, asked))?.[0].standby === false;
  }

  /** Stops every process of the machine at once, and gives the way to send them all another signal. */
  freeze() {
    const postmaster = parseInt(readFileSync(join(this.patroni.dir, 'postmaster.pid'), 'utf8'));
    const pids = [this.patroni.pid, postmaster];
    const send = (signal: NodeJS.Signals) => {
      for (const pid of pids) {
        try {
          process.kill(pid, signal);
        } catch {
          // A session that has just ended.
        }
      }
    };
    send('SIGSTOP');
    pids.push(
      ...execFileSync('pgrep', ['-P', String(postmaster)], { encoding: 'utf8' })
        .trim()
        .split('\n')
        .map(Number),
    );
    send('SIGSTOP');
    return send;
  }

  start = () => this.patroni.start();

  async stop() {
    try {
      this.freeze()('SIGKILL');
    } catch {
      // It was down already.
    }
    await this.patroni.stop();
  }
}

/** A primary and two synchronous standbys. */
export class Patroni {
  readonly members: Member[] = [];
  private etcd: TestServer;

  async start() {
    this.etcd = await startEtcd();
    for (const name of ['a', 'b', 'c']) this.members.push(await Member.start(name, this.etcd));
    await this.healthy();
  }

  /** The first is a standby, so that the primary has to be looked for. */
  url(user: string, database: string) {
    return `postgres://${user}@${this.members.map(({ host }) => host).reverse()}/${database}`;
  }

  /** Resolves as soon as one of `among` has been promoted. */
  primary(among = this.members) {
    return eventually(async () => {
      const roles = await Promise.all(among.map((member) => member.isPrimary()));
      expect(roles).toContain(true);
      return among[roles.indexOf(true)];
    }, 90_000);
  }

  othersThan = (member: Member) => this.members.filter((it) => it !== member);

  async healthy() {
    await eventually(async () => {
      await sleep(250);
      const { members }: any = await (await fetch(`${this.members[0].api}/cluster`)).json();
      expect(members.map(({ role }) => role).sort()).toEqual(['leader', 'sync_standby', 'sync_standby']);
      const senders = await (await this.primary()).db.query('SELECT sync_state FROM pg_stat_replication');
      expect(senders).toEqual([{ sync_state: 'sync' }, { sync_state: 'sync' }]);
    }, 120_000);
  }

  async stop() {
    await Promise.all(this.members.map((member) => member.stop()));
    await this.etcd?.stop();
  }
}
