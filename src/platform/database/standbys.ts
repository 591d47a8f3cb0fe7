import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import pg from 'pg';
import { Config } from '../config.js';
import { Log } from '../log.js';
import { within } from '../time.js';
import { addressesOf } from './address.js';
import { poolOf, startSession } from './connection.js';
import { Database } from './database.js';
import { newerRelease } from './migrate.js';
import { BEAT_MS, Server } from './server.js';

const MAX_LAG_MS = 1_000;

const WRITTEN = `SELECT pg_current_wal_flush_lsn() - '0/0' AS position`;
const REPLAYED = `
  SELECT pg_is_in_recovery() AS standby, pg_last_wal_replay_lsn() - '0/0' AS position, uuid AS id,
         ARRAY(SELECT name FROM stockhold.migrations) AS migrations
  FROM stockhold.installation`;

/** Its status is how far it has replayed the primary's log. */
export type Standby = Server<number>;

/**
 * The servers of `DATABASE_READ_URL`. One is used while it has replayed all that the primary had written a
 * second ago. That needs no clock but this process's, and holds for an idle primary and a cut-off standby alike.
 */
@Injectable()
export class Standbys implements OnModuleInit, OnApplicationShutdown {
  readonly all: Standby[];
  private readonly primary: pg.Pool;
  /** The primary's position at moments of the last second. */
  private marks: { at: number; position: number }[] = [];
  private marking: Promise<unknown> | undefined;
  private readonly passedOver = new Set<Standby>();
  private turn = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    { databaseReadUrl }: Config,
    private readonly database: Database,
    private readonly log: Log,
  ) {
    const addresses = databaseReadUrl ? addressesOf(databaseReadUrl) : [];
    this.all = addresses.map((address) => new Server(address, (probe) => this.positionOf(probe)));
    this.primary = new pg.Pool({ ...database.watch.poolOptions('stockhold-lag'), max: 1 });
    this.primary.on('error', () => undefined);
  }

  async onModuleInit(): Promise<void> {
    if (this.all.length === 0) return;
    const looked = this.beat().then(() => this.beat());
    this.timer = setInterval(() => {
      this.noteChanges();
      void this.beat();
    }, BEAT_MS).unref();
    // So that a command's one report can use them too.
    await within(MAX_LAG_MS, looked);
  }

  async onApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all([this.primary.end(), ...this.all.map((standby) => standby.close())]);
  }

  isUsable({ status }: Standby): boolean {
    const since = performance.now() - MAX_LAG_MS;
    return status !== undefined && this.marks.some(({ at, position }) => at >= since && position <= status);
  }

  /** Each usable one in turn. */
  pick(): Standby | undefined {
    const usable = this.all.filter((standby) => this.isUsable(standby));
    return usable[this.turn++ % (usable.length || 1)];
  }

  /** One that has all that was committed before this call, so that it answers as the primary would have. */
  async caughtUp(): Promise<Standby | undefined> {
    const standby = this.pick();
    if (!standby) return undefined;
    const wait = async () => {
      const wanted = await this.mark();
      while (wanted !== undefined && this.isUsable(standby)) {
        await standby.refresh();
        if (standby.status !== undefined && standby.status >= wanted) return standby;
        await sleep(5);
      }
      return undefined;
    };
    return within(MAX_LAG_MS, wait());
  }

  /** For a pool of connections to one of them. */
  poolOptions(standby: Standby, application: string): pg.PoolConfig {
    return poolOf(
      () => standby.clientOptions(application),
      async (client) => {
        await startSession(client);
        await this.positionOf(client);
      },
    );
  }

  private async positionOf(client: pg.ClientBase | pg.Pool): Promise<number> {
    const { rows } = await client.query<{
      standby: boolean;
      position: number;
      id: string;
      migrations: string[];
    }>(REPLAYED);
    const { standby, position, id, migrations } = rows[0]!;
    if (id !== this.database.installationId) throw new Error('it holds another installation');
    if (!standby) throw new Error('it is not a standby');
    const newer = newerRelease(migrations);
    if (newer) throw new Error(newer);
    return position;
  }

  private beat(): Promise<unknown> {
    this.marking ??= this.mark().finally(() => (this.marking = undefined));
    return Promise.all([this.marking, ...this.all.map((standby) => standby.beat())]);
  }

  private async mark(): Promise<number | undefined> {
    const at = performance.now();
    const answer = await this.primary.query<{ position: number }>(WRITTEN).catch(() => undefined);
    const position = answer?.rows[0]!.position;
    this.marks = this.marks.filter((mark) => mark.at >= at - MAX_LAG_MS);
    if (position !== undefined) this.marks.push({ at, position });
    return position;
  }

  private noteChanges(): void {
    for (const standby of this.all) {
      const facts = { server: standby.name };
      if (this.isUsable(standby)) {
        if (this.passedOver.delete(standby)) this.log.info(facts, 'a standby serves reads again');
      } else if (!this.passedOver.has(standby)) {
        this.passedOver.add(standby);
        const reason = standby.error?.message ?? 'it is not known to be within a second of the primary';
        this.log.info({ ...facts, reason }, 'a standby is passed over');
      }
    }
  }
}
