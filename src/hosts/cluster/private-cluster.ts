import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { prepareCluster } from './cluster-files.js';
import { dirAsServerSees, failureWithLog, launch, type Server, SUPERUSER } from './postgres-server.js';
import { isStopping, postmasterPid, removeStaleLock, stopPostmaster } from './postmaster.js';
import { prepareSocketDir, SOCKET_NAME, SOCKET_PORT } from './socket-dir.js';

export interface PrivateCluster {
  url: string;
  /** No other Stockhold process was using the cluster when this one opened it. */
  owned: boolean;
  /** Stops the server, unless another Stockhold process is still using it. */
  close(): Promise<void>;
}

/** Durability stays at PostgreSQL's defaults: every commit is flushed. */
const TUNING = {
  max_connections: '200',
  shared_buffers: '256MB',
  work_mem: '16MB',
  // Fewer checkpoints mean fewer full-page writes; recovery replays at most about this much.
  max_wal_size: '2GB',
  checkpoint_timeout: '15min',
  // Balances are rewritten constantly, so their dead rows must not wait a minute.
  autovacuum_naptime: '10s',
  random_page_cost: '1.1',
  jit: 'off',
  log_checkpoints: 'off',
};

/**
 * Each process shares this advisory lock while it uses the cluster; whoever can take it exclusively is
 * alone. Unlike a file, it goes when its holder is killed.
 */
const USERS_LOCK = "hashtext('stockhold'), hashtext('private cluster')";

/** Long enough for the backends of a killed server to notice and exit, which a new one waits for. */
const START_PATIENCE_MS = 5_000;
/** Further time for a server that is alive but has yet to open its socket. */
const BUSY_MACHINE_MS = 30_000;
const CANNOT_CONNECT_NOW = '57P03';

async function takeIfAlone(session: pg.Client): Promise<boolean> {
  const { rows } = await session.query<{ alone: boolean }>(
    `SELECT pg_try_advisory_lock(${USERS_LOCK}) AS alone`,
  );
  return rows[0]!.alone;
}

class Cluster implements PrivateCluster {
  readonly url: string;
  owned = false;
  private readonly socketDir: string;
  private session?: Promise<pg.Client>;
  private closing?: Promise<void>;

  constructor(
    private readonly server: Server,
    private readonly tuning: Record<string, string>,
  ) {
    this.socketDir = prepareSocketDir(server.dir);
    const host = encodeURIComponent(this.socketDir);
    this.url = `postgres://${SUPERUSER}@${host}:${SOCKET_PORT}/postgres?sslmode=disable`;
  }

  /** Joins the cluster's users, and joins again, restarting the server, whenever that session is lost. */
  async open(): Promise<void> {
    this.session = this.startAndJoin();
    (await this.session).once('end', () => void this.reopen());
  }

  readonly close = (): Promise<void> => (this.closing ??= this.leave());

  private async reopen(): Promise<void> {
    while (!this.closing) {
      try {
        await this.open();
        return;
      } catch (error) {
        process.emitWarning(error as Error);
        await sleep(1_000);
      }
    }
  }

  private async startAndJoin(): Promise<pg.Client> {
    let deadline = Date.now() + START_PATIENCE_MS;
    let launched: ChildProcess | undefined;
    let nextLaunch = 0;
    for (;;) {
      const outcome = await this.join().catch((error: unknown) => error as pg.DatabaseError);
      if (outcome instanceof pg.Client) return outcome;
      // The server is replaying its log or writing its last checkpoint, which takes as long as it takes.
      if (outcome.code === CANNOT_CONNECT_NOW) deadline = Date.now() + START_PATIENCE_MS;

      const launching = launched?.exitCode === null && launched.signalCode === null;
      if (Date.now() > deadline + (launching ? BUSY_MACHINE_MS : 0)) {
        const summary = `The private PostgreSQL cluster did not start (${outcome.message}).`;
        throw failureWithLog(summary, this.server.log);
      }
      if (!launching && Date.now() >= nextLaunch && postmasterPid(this.server.dir) === undefined) {
        launched = this.launch();
        await once(launched, 'spawn');
        nextLaunch = Date.now() + 250;
      }
      await sleep(25);
    }
  }

  private launch(): ChildProcess {
    const { dir } = this.server;
    removeStaleLock(join(dir, 'postmaster.pid'));
    removeStaleLock(join(prepareSocketDir(dir), `${SOCKET_NAME}.lock`));
    return launch(this.server, {
      ...this.tuning,
      listen_addresses: '',
      port: String(SOCKET_PORT),
      unix_socket_directories: this.socketDir === dir ? dirAsServerSees(dir) : this.socketDir,
      unix_socket_permissions: '0700',
    });
  }

  private async join(): Promise<pg.Client> {
    const session = new pg.Client({ connectionString: this.url, application_name: 'stockhold-cluster' });
    // The 'end' event that follows an error is what gets handled.
    session.on('error', () => undefined);
    try {
      await session.connect();
      this.owned = await takeIfAlone(session);
      await session.query(`SELECT pg_advisory_lock_shared(${USERS_LOCK})`);
      // The lock may have come free only because its holder is shutting the server down.
      if (isStopping(this.server.dir)) throw new Error('the server is shutting down');
      if (this.owned) await session.query(`SELECT pg_advisory_unlock(${USERS_LOCK})`);
      return session;
    } catch (error) {
      await session.end();
      throw error;
    }
  }

  private async leave(): Promise<void> {
    const session = await this.session?.catch(() => undefined);
    try {
      if (!session || (await this.othersRemain(session))) return;
      await stopPostmaster(this.server.dir);
      if (this.socketDir !== this.server.dir) rmSync(this.socketDir, { recursive: true, force: true });
    } finally {
      await session?.end();
    }
  }

  private async othersRemain(session: pg.Client): Promise<boolean> {
    try {
      // Letting go first means that of two processes leaving at once, one finds itself alone.
      await session.query('SELECT pg_advisory_unlock_all()');
      return !(await takeIfAlone(session));
    } catch {
      // The server has just crashed. Any other user starts it again.
      return false;
    }
  }
}

/**
 * Opens the durable cluster in `dataDir`, creating, starting or recovering it as needed. `settings` are
 * PostgreSQL's, and apply if this process is the one that starts the server.
 */
export async function openPrivateCluster(
  dataDir: string,
  options: { settings?: Record<string, string> } = {},
): Promise<PrivateCluster> {
  const cluster = new Cluster(await prepareCluster(dataDir), { ...TUNING, ...options.settings });
  await cluster.open();
  return cluster;
}
