import { Api } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { startPostgres, startRedis, type TestServer } from '../support/servers.js';
import { eventually, spawnService } from '../support/service.js';
import { Proxy } from './proxy.js';

const SHIFTED_CLOCK = new URL('./shifted-clock.js', import.meta.url).href;
const POSTGRES = { durable: true, settings: { wal_keep_size: '256MB' } };

/** One Stockhold process, which reaches PostgreSQL through a proxy of its own. */
export class Node {
  process: Awaited<ReturnType<typeof spawnService>>;
  /** Set when a process that nobody had told to stop has ended. */
  crash: string | undefined;
  clockShiftMs = 0;

  private constructor(
    readonly role: string,
    readonly proxy: Proxy,
    readonly redisUrl?: string,
  ) {}

  static async create(role: string, databaseUrl: string, redisUrl?: string) {
    return new Node(role, await Proxy.to(databaseUrl), redisUrl);
  }

  async start() {
    const environment = {
      DATABASE_URL: this.proxy.url,
      REDIS_URL: this.redisUrl,
      STOCKHOLD_LOG_LEVEL: 'warn',
      CLOCK_SHIFT_MS: String(this.clockShiftMs),
      NODE_OPTIONS: this.clockShiftMs === 0 ? '' : `--import=${SHIFTED_CLOCK}`,
    };
    const started = (this.process = await spawnService(environment, ['serve', '--role', this.role]));
    started.child.once('exit', (code) => {
      if (code) this.crash = started.output();
    });
    return this;
  }

  signal = (signal: NodeJS.Signals) => this.process.child.kill(signal);

  async close() {
    await this.process?.stop('SIGKILL');
    this.proxy.close();
  }
}

/** A standby that has all that `primary` has acknowledged, and will have all that it acknowledges. */
export async function synchronousStandby(primary: TestServer) {
  const standby = await startPostgres({ ...POSTGRES, standbyOf: primary });
  const db = new TestDatabase(primary.url);
  await db.query(`ALTER SYSTEM SET synchronous_standby_names = '*'`);
  await db.query('SELECT pg_reload_conf()');
  await eventually(async () => {
    expect(await db.query('SELECT sync_state FROM pg_stat_replication')).toEqual([{ sync_state: 'sync' }]);
  });
  // This commit waits until the standby has everything before it.
  await db.query(`SELECT pg_logical_emit_message(true, 'test', '')`);
  return standby;
}

export const promote = (standby: TestServer) => new TestDatabase(standby.url).query('SELECT pg_promote()');

/** Two APIs and a worker on Redis, and a process of both roles whose queue is in PostgreSQL. */
export class Deployment {
  postgres: TestServer;
  redis: TestServer;
  nodes: Node[] = [];
  /** A key from the database, so that looking it up is exposed to faults too. */
  private key: string;

  /** Redis is down at first. */
  async start() {
    [this.postgres, this.redis] = await Promise.all([startPostgres(POSTGRES), startRedis()]);
    await this.redis.crash();
    for (const role of ['api', 'api', 'worker']) {
      this.nodes.push(await Node.create(role, this.postgres.url, this.redis.url));
    }
    this.nodes.push(await Node.create('all', this.postgres.url));
    await Promise.all(this.nodes.map((node) => node.start()));
    this.key = (await this.nodes[0].process.api.as('admin', 'shop')).key;
  }

  get db() {
    return new TestDatabase(this.postgres.url);
  }

  get servers() {
    return this.nodes.filter((node) => node.role !== 'worker');
  }

  apiOf = (node: Node) => new Api(node.process.api.url, this.key);
  apis = () => this.servers.map(this.apiOf);

  async stop() {
    await Promise.all(this.nodes.map((node) => node.close()));
    await Promise.all([this.postgres?.stop(), this.redis?.stop()]);
  }
}
