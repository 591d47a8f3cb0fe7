import { EventEmitter } from 'node:events';
import pg from 'pg';
import { Failure } from '../failure.js';
import { addressesOf } from './address.js';
import { poolOf, startSession } from './connection.js';
import { newerRelease } from './migrate.js';
import { BEAT_MS, Server } from './server.js';

const READ_ONLY = '25006';
const DISK_FULL = '53100';

interface Status {
  /** Why it must not be used. A standby would refuse writes and, worse, answer reads with old stock. */
  unfit?: Error;
  /** Rises with each promotion. Asked only of several servers. */
  timeline: string;
}

const TIMELINE = `CASE WHEN NOT pg_is_in_recovery() THEN left(pg_walfile_name(pg_current_wal_lsn()), 8) END`;

/** Keeps this process's connections on the primary, among the servers of a URL, and off one that is no longer fit. */
export class ConnectionWatch extends EventEmitter<{ found: []; moved: [] }> {
  /** The last server that was found to be the primary. */
  primary: Server<Status>;
  /** Set once the schema is in place. From then on, one that a newer release has changed is refused. */
  migrated = false;
  /** When the server last refused something for lack of disk, by `performance.now()`. */
  diskFullAt = -Infinity;
  private readonly servers: Server<Status>[];
  private readonly timer: NodeJS.Timeout;
  private contacts = 0;

  private constructor(url: string) {
    super();
    this.servers = addressesOf(url).map((address) => new Server(address, (probe) => this.inspect(probe)));
    this.primary = this.servers[0]!;
    this.timer = setInterval(() => {
      for (const server of this.servers) void this.look(server);
    }, BEAT_MS).unref();
  }

  /** Resolves once it has found the primary. `toRead` accepts a standby, if that is the URL's only server. */
  static async open(url: string, { toRead = false } = {}): Promise<ConnectionWatch> {
    const watch = new ConnectionWatch(url);
    const { servers } = watch;
    try {
      await Promise.any(
        servers.map(async (server) => {
          await watch.look(server);
          const problem = server.error ?? (toRead && servers.length === 1 ? undefined : server.status?.unfit);
          if (problem) throw problem;
        }),
      );
      return watch;
    } catch (error) {
      await watch.close();
      const reasons = ((error as AggregateError).errors as NodeJS.ErrnoException[]).map(
        ({ message, code }, index) =>
          (servers.length > 1 ? `${servers[index]!.name}: ` : '') + (message || code!),
      );
      throw new Error(`Cannot connect to PostgreSQL: ${reasons.join('; ')}`, { cause: error });
    }
  }

  /** For a pool whose connections go to the primary, wherever that is at the time. */
  poolOptions(application: string): pg.PoolConfig {
    return poolOf(() => this.primary.clientOptions(application), this.admit);
  }

  /** Readies a new connection, or fails if its server is not fit. */
  readonly admit = async (client: pg.ClientBase): Promise<void> => {
    await startSession(client);
    (client as pg.Client).connection.on('errorMessage', ({ code }: pg.DatabaseError) => {
      if (code === DISK_FULL) this.diskFullAt = performance.now();
    });
    const { unfit } = await this.inspect(client);
    if (unfit) throw unfit;
  };

  async close(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all(this.servers.map((server) => server.close()));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private async inspect(client: pg.ClientBase | pg.Pool): Promise<Status> {
    const { rows } = await client.query<{ writable: boolean; timeline: string; migrations: string[] }>(
      `SELECT current_setting('transaction_read_only') = 'off' AS writable,
              ${this.servers.length > 1 ? TIMELINE : `''`} AS timeline,
              ${this.migrated ? 'ARRAY(SELECT name FROM stockhold.migrations)' : `'{}'::text[]`} AS migrations`,
    );
    const { writable, timeline, migrations } = rows[0]!;
    if (!writable) {
      const unfit = new Error('the server is a standby, or is set to be read-only');
      return { timeline, unfit: Object.assign(unfit, { code: READ_ONLY }) };
    }
    const newer = newerRelease(migrations);
    return { timeline, unfit: newer ? new Failure('unavailable', newer) : undefined };
  }

  private async look(server: Server<Status>): Promise<void> {
    await server.beat();
    const { status } = server;
    if (!status) return;
    if (status.unfit) {
      server.endConnections(`cannot be used: ${status.unfit.message}`);
      // A lone address is a name or a proxy that follows the primary.
      if (this.servers.length === 1 && !(status.unfit instanceof Failure)) server.reconnect();
      return;
    }
    if (server !== this.primary) {
      // A primary that was frozen through a failover believes for a moment that it still is one.
      const present = this.primary.status;
      if (present && !present.unfit && present.timeline >= status.timeline) return;
      this.primary.endConnections('is no longer the primary');
      this.primary = server;
      this.contacts = 0;
      this.emit('moved');
    }
    if (this.contacts === server.contacts) return;
    this.contacts = server.contacts;
    this.emit('found');
  }
}
