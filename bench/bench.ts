import pg from 'pg';
import { percentile } from './load.js';
import { Server } from './server.js';

/** The parts of the checkout section. */
export const LOADS = ['hot', 'carts', 'baskets', 'disk', 'far', 'single'] as const;

/** The parts of the neighbours section. */
export const CASES = [
  'serials',
  'refused-carts',
  'large-orders',
  'deep-orders',
  'recall',
  'midnight',
  'locked-row',
  'locations',
  'downloads',
  'audits',
  'month-end',
  'large-reads',
  'large-writes',
] as const;

export interface Options {
  /** The length of one timed run. */
  seconds: number;
  /** Alternating runs, of which the median counts. */
  rounds: number;
  /** Shrinks the history, for a quick look. */
  scale: number;
  loads: (typeof LOADS)[number][];
  cases: (typeof CASES)[number][];
  /** Leaves the rivals out. */
  alone?: true;
  /** The folder for CPU profiles of Stockhold's processes. */
  profile?: string;
  /** The cluster's folder, where it is to outlast the run. */
  data?: string;
  orders?: string;
  medusa?: true;
}

export interface Stocked {
  sku: string;
  delta: number;
  lot?: string;
  expiresOn?: string | null;
}

export type Target = { atLeast: number } | { atMost: number };

export const figure = (value: number): string =>
  value.toLocaleString('en', {
    maximumFractionDigits: Math.abs(value) < 3 ? 2 : Number(Math.abs(value) < 100),
  });

/** What a section of the benchmark works with. All that it starts is removed when the section ends. */
export class Bench {
  private readonly servers: Server[] = [];
  private readonly databases = new Set<string>();

  constructor(
    readonly options: Options,
    private readonly clusterUrl: string,
    readonly postgresPid: number,
  ) {}

  async sql<Row extends pg.QueryResultRow>(url: string, text: string, values?: unknown[]): Promise<Row[]> {
    const client = new pg.Client(url);
    await client.connect();
    try {
      return (await client.query<Row>(text, values)).rows;
    } finally {
      await client.end();
    }
  }

  /** The URL of a new, empty database. */
  async database(): Promise<string> {
    const name = `bench_${crypto.randomUUID().slice(0, 8)}`;
    await this.sql(this.clusterUrl, `CREATE DATABASE ${name}`);
    this.databases.add(name);
    return this.urlOf(name);
  }

  /** Names a database that nothing is connected to, so that it lasts as long as the cluster. Gives its new URL. */
  async keep(url: string, name: string): Promise<string> {
    const { database } = new pg.Client(url);
    await this.sql(this.clusterUrl, `DROP DATABASE IF EXISTS ${name}`);
    await this.sql(this.clusterUrl, `ALTER DATABASE ${database!} RENAME TO ${name}`);
    this.databases.delete(database!);
    return this.urlOf(name);
  }

  async kept(name: string): Promise<string | undefined> {
    const found = await this.sql(this.clusterUrl, 'SELECT FROM pg_database WHERE datname = $1', [name]);
    return found.length > 0 ? this.urlOf(name) : undefined;
  }

  /** Does now what PostgreSQL would do after a bulk write, in the middle of a timed run. */
  async settle(url: string): Promise<void> {
    await this.sql(url, 'VACUUM ANALYZE');
    await this.sql(url, 'CHECKPOINT');
  }

  /** Stockhold as it is shipped: keys, logs, the worker and durability all on. */
  product(databaseUrl: string, environment: NodeJS.ProcessEnv = {}, role = 'all'): Promise<Server> {
    const { profile } = this.options;
    return this.start('../src/hosts/cli/main.js', ['serve', '--role', role], {
      DATABASE_URL: databaseUrl,
      ...(profile && { NODE_OPTIONS: `--cpu-prof --cpu-prof-dir=${JSON.stringify(profile)}` }),
      ...environment,
    });
  }

  async start(...how: Parameters<typeof Server.start>): Promise<Server> {
    const server = await Server.start(...how);
    this.servers.push(server);
    return server;
  }

  /** Creates the items and receives the stock, through the product's own routes. */
  async stock(product: Server, lines: Stocked[], settings: object = {}): Promise<void> {
    const skus = [...new Set(lines.map((line) => line.sku))];
    for (let at = 0; at < skus.length; at += 200) {
      const puts = skus
        .slice(at, at + 200)
        .map((sku) => product.call('PUT', `/v1/items/${encodeURIComponent(sku)}`, settings));
      await Promise.all(puts);
    }
    for (let at = 0; at < lines.length; at += 5_000) {
      await product.call('POST', '/v1/stock/adjustments', {
        reason: 'received',
        lines: lines.slice(at, at + 5_000),
      });
    }
  }

  report(what: string, value: number, unit: string, target?: Target): void {
    const [sign, bound] = !target ? [] : 'atLeast' in target ? ['≥', target.atLeast] : ['≤', target.atMost];
    const met = target && ('atLeast' in target ? value >= target.atLeast : value <= target.atMost);
    const verdict = bound === undefined ? '' : `target ${sign!} ${figure(bound)}: ${met ? 'met' : 'MISSED'}`;
    console.log(`  ${what.padEnd(62)}${figure(value).padStart(10)} ${unit.padEnd(4)} ${verdict}`.trimEnd());
  }

  async clear(): Promise<void> {
    await Promise.all(this.servers.splice(0).map((server) => server.stop()));
    for (const name of this.databases) {
      this.databases.delete(name);
      await this.sql(this.clusterUrl, `DROP DATABASE ${name} WITH (FORCE)`);
    }
  }

  private urlOf(database: string): string {
    return this.clusterUrl.replace(/\/\w*(?=\?|$)/, `/${database}`);
  }
}

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export async function medianTime(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  while (times.length < 5) times.push(await timed(work));
  return percentile(times, 0.5);
}
