import type { OnApplicationShutdown } from '@nestjs/common';
import pg from 'pg';
import { DataSource, type DataSourceOptions } from 'typeorm';
import type { Config } from '../config.js';
import { ConnectionWatch } from './connection-watch.js';
import { migrate, type Progress } from './migrate.js';
import { SnakeCaseNames } from './naming.js';
import { mendZones } from './time-zones.js';

export type Entities = DataSourceOptions['entities'];

export const APPLICATION = 'stockhold-service';

/** Stockhold's own data source, in its own schema, so that it can share a database and a process with a shop. */
export class Database extends DataSource implements OnApplicationShutdown {
  /** The migrations that opening it applied. */
  applied: string[] = [];
  /** Tells apart installations that share a Redis. */
  installationId!: string;

  private constructor(
    readonly watch: ConnectionWatch,
    poolSize: number,
    private readonly progress: Progress,
    entities: Entities,
  ) {
    super({
      type: 'postgres',
      driver: pg,
      schema: 'stockhold',
      entities,
      namingStrategy: new SnakeCaseNames(),
      installExtensions: false,
      poolErrorHandler: () => undefined,
      extra: { ...watch.poolOptions(APPLICATION), max: poolSize },
    });
  }

  /** Finds the primary and migrates it. `progress` hears of whatever takes long or changes data. */
  static async open(
    { databaseUrl, poolSize, timeZone }: Pick<Config, 'databaseUrl' | 'poolSize' | 'timeZone'>,
    progress: Progress = () => undefined,
    entities: Entities = [],
  ): Promise<Database> {
    const watch = await ConnectionWatch.open(databaseUrl);
    const database = new Database(watch, poolSize, progress, entities);
    try {
      database.applied = await migrate(watch.primary.address, progress, timeZone);
      watch.migrated = true;
      await database.initialize();
      const [installation] = await database.query<[{ id: string }]>(
        'SELECT uuid AS id FROM stockhold.installation',
      );
      database.installationId = installation.id;
    } catch (error) {
      await database.destroy();
      throw error;
    }
    // The readiness check tries again, and says what is wrong.
    watch.on('found', () => void database.mendZones().catch(() => undefined));
    return database;
  }

  /** The database's clock, by which every deadline is judged. */
  async now(): Promise<Date> {
    const [row] = await this.query<[{ now: Date }]>('SELECT stockhold.clock() AS now');
    return row.now;
  }

  /** For when the server may have been replaced by one with other time zone names. */
  mendZones(): Promise<void> {
    return this.transaction((manager) => mendZones(manager, this.progress));
  }

  override async destroy(): Promise<void> {
    if (this.isInitialized) await super.destroy();
    await this.watch.close();
  }

  onApplicationShutdown(): Promise<void> {
    return this.destroy();
  }
}
