import type { OnApplicationShutdown } from '@nestjs/common';
import pg from 'pg';
import { DataSource, MigrationExecutor } from 'typeorm';
import { MIGRATIONS } from '../../../migrations/index.js';
import type { Config } from '../config.js';
import * as entities from '../../store/entities.js';
import { ConnectionWatch } from './connection-watch.js';

export const APPLICATION = 'stockhold';

/** Stockhold's own data source, in its own schema, so that it can share a database and a process with a shop. */
export class Database extends DataSource implements OnApplicationShutdown {
  /** The migrations that opening it applied. */
  applied: string[] = [];
  /** Tells apart installations that share a Redis. */
  installationId!: string;

  private constructor(
    readonly watch: ConnectionWatch,
    poolSize: number,
  ) {
    super({
      type: 'postgres',
      driver: pg,
      schema: 'stockhold',
      entities: Object.values(entities),
      migrations: MIGRATIONS,
      installExtensions: false,
      poolErrorHandler: () => undefined,
      extra: { ...watch.poolOptions(APPLICATION), max: poolSize },
    });
  }

  static async open({ databaseUrl, poolSize }: Pick<Config, 'databaseUrl' | 'poolSize'>): Promise<Database> {
    const database = new Database(new ConnectionWatch(databaseUrl), poolSize);
    await database.initialize().catch(async (cause: unknown) => {
      await database.watch.close();
      const { message, code } = cause as NodeJS.ErrnoException;
      throw new Error(`Cannot connect to PostgreSQL: ${message || code!}`, { cause });
    });
    try {
      await database.migrate();
      return database;
    } catch (error) {
      await database.destroy();
      throw error;
    }
  }

  /** The database's clock, by which every deadline is judged. */
  async now(): Promise<Date> {
    const [row] = await this.query<[{ now: Date }]>('SELECT stockhold.clock() AS now');
    return row.now;
  }

  override async destroy(): Promise<void> {
    await super.destroy();
    await this.watch.close();
  }

  async onApplicationShutdown(): Promise<void> {
    if (this.isInitialized) await this.destroy();
  }

  /** One transaction under a lock, so that processes which start together take turns and a crash leaves nothing. */
  private async migrate(): Promise<void> {
    await this.transaction('READ COMMITTED', async (manager) => {
      // A process that froze here would keep every other from starting.
      await manager.query(`SET LOCAL idle_in_transaction_session_timeout = '10s'`);
      await manager.query(`SELECT pg_advisory_xact_lock(hashtext('stockhold migrations'))`);
      const [server] = await manager.query<[{ version: number; encoding: string; present: boolean }]>(
        `SELECT current_setting('server_version_num')::int AS version, current_setting('server_encoding') AS encoding,
                EXISTS (SELECT FROM pg_namespace WHERE nspname = 'stockhold') AS present`,
      );
      if (server.version < 140_000) throw new Error('Stockhold needs PostgreSQL 14 or later.');
      if (server.encoding !== 'UTF8')
        throw new Error(`The database's encoding is ${server.encoding}; create it with ENCODING 'UTF8'.`);
      if (!server.present) await manager.query('CREATE SCHEMA stockhold');
      const applied = await new MigrationExecutor(this, manager.queryRunner).executePendingMigrations();
      this.applied = applied.map((migration) => migration.name);
      const [installation] = await manager.query<[{ id: string }]>('SELECT id FROM stockhold.installation');
      this.installationId = installation.id;
    });
  }
}
