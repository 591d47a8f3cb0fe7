import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import pg from 'pg';
import { SYSTEM } from '../inventory/books.js';
import type { Command } from '../inventory/command.js';
import { Refusal } from '../refusal.js';
import { Config } from '../platform/config.js';
import { Database } from '../platform/database/database.js';
import { type Standby, Standbys } from '../platform/database/standbys.js';
import { Failure } from '../platform/failure.js';
import { Log } from '../platform/log.js';
import type { Outcome } from './answer.js';
import type { Sender } from './idempotency.js';
import type { Task } from './task.js';
import { type CommittedBatch, Lane } from './lane.js';
import { Scales } from './weight.js';
import { ENGINE_APPLICATION } from '../platform/database/begin.js';
import { endFrozenBatches } from '../platform/database/watchdog.js';

export type LaneName = Command<unknown>['lane'];

export interface BatchReport extends CommittedBatch {
  lane: LaneName;
}

const WATCHDOG_MS = 1_000;
/** After this the primary is asked instead. */
const STANDBY_PATIENCE_MS = 1_000;

/** The one way to change stock, and to read what could be sold. */
@Injectable()
export class Engine extends EventEmitter<{ batch: [BatchReport] }> implements OnApplicationShutdown {
  readonly lanes: Record<LaneName, Lane>;
  private readonly spareLane: Lane;
  private readonly standbyLanes = new Map<Standby, Lane>();
  private readonly scales = new Scales();
  private readonly pools: pg.Pool[] = [];
  private readonly watchdog: NodeJS.Timeout;
  private unanswered = 0;
  private closed = false;

  constructor(
    config: Config,
    database: Database,
    private readonly standbys: Standbys,
    log: Log,
  ) {
    super();
    const poolOf = (options: pg.PoolConfig, max: number) => {
      // A connection keeps a plan for each shape of write that it has seen; renewing it bounds them.
      const pool = new pg.Pool({ ...options, max, maxLifetimeSeconds: 600, idleTimeoutMillis: 0 });
      this.pools.push(pool.on('error', () => undefined));
      return pool;
    };
    // One for each of the five batches that can be in flight, and one for each writing lane to wait for a blocked item.
    const primary = poolOf(database.watch.poolOptions(ENGINE_APPLICATION), Math.min(8, config.poolSize));

    const lane = (name: LaneName, patienceMs: number, pool = primary) =>
      new Lane(
        pool,
        { readOnly: name === 'read', patienceMs, scales: this.scales },
        (result) => this.emit('batch', { lane: name, ...result }),
        (err) => {
          log.sparingly(`${pool === primary ? 'the database' : 'a standby'} is unavailable`, err);
        },
      );
    this.lanes = {
      checkout: lane('checkout', 15_000),
      backoffice: lane('backoffice', 120_000),
      read: lane('read', 15_000),
    };
    this.spareLane = lane('backoffice', 120_000);
    this.lanes.checkout.sendLargeTo(this.lanes.backoffice);
    for (const standby of standbys.all) {
      const pool = poolOf(standbys.poolOptions(standby, ENGINE_APPLICATION), 3);
      this.standbyLanes.set(standby, lane('read', STANDBY_PATIENCE_MS, pool));
    }
    const readLanes = [this.lanes.read, ...this.standbyLanes.values()];
    for (const other of [this.lanes.backoffice, this.spareLane, ...readLanes])
      other.giveWayTo(this.lanes.checkout);
    for (const reads of readLanes) reads.addTwin();

    let checking = false;
    this.watchdog = setInterval(() => {
      if (checking || this.unanswered === 0) return;
      checking = true;
      void endFrozenBatches(database)
        .then((count) => {
          if (count > 0) log.warn({ count }, 'ended the transactions of a frozen process');
        })
        .catch(() => undefined)
        .finally(() => (checking = false));
    }, WATCHDOG_MS).unref();
  }

  /** Resolves after the commit. Rejects with a `Failure` when the outcome is not known or nothing was tried. */
  run<Result>(command: Command<Result>, sender: Sender = { client: SYSTEM }): Promise<Outcome<Result>> {
    return this.submit(this.lanes[command.lane], command, sender);
  }

  /** For the second half of a long job in the back office, so that the job can use two cores. */
  runBeside<Result>(command: Command<Result>, sender: Sender): Promise<Outcome<Result>> {
    return this.submit(this.spareLane, command, sender);
  }

  /** For a read whose answer may be a second old. With no standby fit to give it, the primary does. */
  runOnStandby<Result>(
    command: Command<Result>,
    sender: Sender = { client: SYSTEM },
  ): Promise<Outcome<Result>> {
    const standby = this.standbys.pick();
    if (!standby) return this.run(command, sender);
    return this.submit(this.standbyLanes.get(standby)!, command, sender).catch((error: unknown) => {
      if (error instanceof Failure && error.code === 'unavailable') return this.run(command, sender);
      throw error;
    });
  }

  private submit<Result>(lane: Lane, command: Command<Result>, sender: Sender): Promise<Outcome<Result>> {
    if (this.closed) return Promise.reject(new Failure('unavailable', 'The service is shutting down.'));
    this.unanswered++;
    return new Promise((resolve, reject) => {
      const task: Task = {
        command,
        sender,
        weight: this.scales.estimate(command),
        weighed: false,
        queuedAt: performance.now(),
        resolve: (outcome) => {
          this.unanswered--;
          resolve(outcome as Outcome<Result>);
        },
        reject: (error: Error) => {
          this.unanswered--;
          reject(error);
        },
      };
      lane.submit(task);
    });
  }

  /** For commands that the rules have no reason to refuse. */
  async result<Result>(command: Command<Result>, sender?: Sender): Promise<Result> {
    const outcome = await this.run(command, sender);
    if (outcome instanceof Refusal) throw new Error(`unexpected refusal: ${outcome.detail}`);
    return outcome.result;
  }

  async onApplicationShutdown(): Promise<void> {
    this.closed = true;
    while (this.unanswered > 0) await sleep(10);
    clearInterval(this.watchdog);
    await Promise.all(this.pools.map((pool) => pool.end()));
  }
}
