import PQueue, { TimeoutError } from 'p-queue';
import pg from 'pg';
import { DataSource, type EntityManager } from 'typeorm';
import { Failure } from '../failure.js';
import type { Asker } from '../http/asker.js';

export type Read<T> = (database: EntityManager) => Promise<T>;

export interface Shares {
  /** What a refusal calls them. */
  name: string;
  running: number;
  runningPerClient: number;
  waitingPerClient: number;
}

// Parallel workers would take the cores that checkout needs, and compiling rarely repays its time.
const SETTINGS = `SELECT pg_backend_pid() AS pid, set_config('transaction_read_only', 'on', true),
  set_config('jit', 'off', true), set_config('max_parallel_workers_per_gather', '0', true)`;

/** Connections to one server, for reads that may be long. Clients take turns at them. */
export class ReportPool {
  private readonly source: DataSource;
  private opening: Promise<unknown> | undefined;
  private readonly line: PQueue;
  private readonly ownLines = new Map<string | undefined, PQueue>();

  constructor(
    options: pg.PoolConfig,
    private readonly shares: Shares,
  ) {
    this.line = new PQueue({ concurrency: shares.running });
    this.source = new DataSource({
      type: 'postgres',
      driver: pg,
      installExtensions: false,
      poolErrorHandler: () => undefined,
      // One more, from which to end the others.
      extra: { ...options, max: shares.running + 1 },
    });
  }

  /** Runs `read` in a transaction, and ends it if the asker hangs up or it takes longer than `seconds`. */
  async run<T>(read: Read<T>, asker: Asker | undefined, seconds: number | undefined): Promise<T> {
    const { name, runningPerClient, waitingPerClient } = this.shares;
    const own = this.ownLines.getOrInsertComputed(
      asker?.client,
      () => new PQueue({ concurrency: runningPerClient }),
    );
    if (own.size >= waitingPerClient)
      throw new Failure('overloaded', `This client already has ${waitingPerClient} ${name} waiting.`);
    const signal = asker?.hangUp;
    const timeout = seconds && seconds * 1000;
    try {
      return await own.add(
        () => this.line.add((task) => this.transact(read, task.signal), { signal, timeout }),
        { signal },
      );
    } catch (error) {
      if (!(error instanceof TimeoutError)) throw error;
      throw new Failure('unavailable', `This took longer than ${seconds!} s. Ask for less at a time.`);
    }
  }

  async close(): Promise<void> {
    await this.opening?.catch(() => undefined);
    if (this.source.isInitialized) await this.source.destroy();
  }

  private async transact<T>(read: Read<T>, signal: AbortSignal | undefined): Promise<T> {
    await (this.opening ??= this.source.initialize().catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    }));
    return this.source.transaction(async (manager) => {
      const [{ pid }] = await manager.query<[{ pid: number }]>(SETTINGS);
      signal?.throwIfAborted();
      // A cancellation would be lost if it came between two statements.
      let ending: Promise<unknown> | undefined;
      const end = () => {
        ending = this.source.query('SELECT pg_terminate_backend($1)', [pid]).catch(() => undefined);
      };
      signal?.addEventListener('abort', end);
      try {
        return await read(manager);
      } finally {
        signal?.removeEventListener('abort', end);
        // Behind a pooler, the process is someone else's once the transaction has ended.
        await ending;
      }
    });
  }
}
