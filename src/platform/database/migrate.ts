import pg from 'pg';
import { DataSource, type EntityManager, type Logger, MigrationExecutor } from 'typeorm';
import { MIGRATIONS } from '../../../migrations/index.js';
import type { Address } from './address.js';
import { clientOptions, poolOf, startSession } from './connection.js';
import { mendZones, setFirstZone } from './time-zones.js';

export type Progress = (text: string) => void;

/** No watch or watchdog ends a connection of this name, since a migration takes as long as it takes. */
const APPLICATION = 'stockhold-migrate';
const LOCK = `hashtext('stockhold migrations')`;

// In place of time-outs, the server notices a process or a machine that has gone.
const NO_TIME_OUTS = `
  SELECT set_config(name, value, true)
  FROM (VALUES ('statement_timeout', '0'), ('lock_timeout', '0'), ('transaction_timeout', '0'),
               ('tcp_keepalives_idle', '10'), ('tcp_keepalives_interval', '5'), ('tcp_keepalives_count', '6'),
               ('client_connection_check_interval', CASE WHEN version() LIKE '%linux%' THEN '1000' ELSE '0' END),
               ('idle_in_transaction_session_timeout', '10s')) wanted (name, value)
  WHERE current_setting(name, true) IS NOT NULL`;

// A new connection reads the list of migrations first, so with that locked none can miss the commit.
const END_OLDER_CONNECTIONS = `
  LOCK TABLE stockhold.migrations;
  SELECT pg_stat_clear_snapshot();
  SELECT pg_terminate_backend(pid) FROM pg_stat_activity
  WHERE datname = current_database() AND usename = current_user AND application_name ~ '^stockhold(-|$)'
    AND application_name NOT IN ('${APPLICATION}', 'stockhold-cluster', 'stockhold-watch')`;

/** Why a database with these migrations cannot be used, if a newer release has changed it. */
export function newerRelease(applied: string[]): string | undefined {
  const unknown = applied.find((name) => !MIGRATIONS.some((known) => known.name === name));
  return (
    unknown &&
    `A newer Stockhold has upgraded this database (migration ${unknown}). Run that version, or restore a backup.`
  );
}

function loggerOf(progress: Progress): Logger {
  const ignore = () => undefined;
  return {
    logMigration: progress,
    log: ignore,
    logQuery: ignore,
    logQueryError: ignore,
    logQuerySlow: ignore,
    logSchemaBuild: ignore,
  };
}

/**
 * Brings the schema up to date, and gives the migrations that this took. It is one transaction under a lock,
 * so that processes which start together take turns and a crash leaves nothing.
 */
export async function migrate(address: Address, progress: Progress, firstZone?: string): Promise<string[]> {
  const source = await new DataSource({
    type: 'postgres',
    driver: pg,
    schema: 'stockhold',
    migrations: MIGRATIONS,
    installExtensions: false,
    logger: loggerOf(progress),
    poolErrorHandler: () => undefined,
    extra: poolOf(() => clientOptions(address, APPLICATION), startSession),
  }).initialize();
  try {
    return await source.transaction('READ COMMITTED', async (manager) => {
      await takeTurn(manager, progress);
      const before = await appliedSoFar(manager);
      const newer = newerRelease(before);
      if (newer) throw new Error(newer);
      const applied = before.length < MIGRATIONS.length ? await applyRest(manager, before, progress) : [];
      if (before.length === 0) await setFirstZone(manager, firstZone);
      await mendZones(manager, progress);
      return applied;
    });
  } finally {
    await source.destroy();
  }
}

async function takeTurn(manager: EntityManager, progress: Progress): Promise<void> {
  await manager.query(NO_TIME_OUTS);
  const waiting = setInterval(() => {
    progress('Waiting for another process, which is upgrading the database.');
  }, 5_000);
  await manager.query(`SELECT pg_advisory_xact_lock(${LOCK})`).finally(() => {
    clearInterval(waiting);
  });
}

async function appliedSoFar(manager: EntityManager): Promise<string[]> {
  const [server] = await manager.query<
    [{ version: number; encoding: string; schema: boolean; list: boolean }]
  >(
    `SELECT current_setting('server_version_num')::int AS version, current_setting('server_encoding') AS encoding,
            EXISTS (SELECT FROM pg_namespace WHERE nspname = 'stockhold') AS schema,
            EXISTS (SELECT FROM pg_tables WHERE (schemaname, tablename) = ('stockhold', 'migrations')) AS list`,
  );
  if (server.version < 140_000) throw new Error('Stockhold needs PostgreSQL 14 or later.');
  if (server.encoding !== 'UTF8')
    throw new Error(`The database's encoding is ${server.encoding}; create it with ENCODING 'UTF8'.`);
  if (!server.schema) await manager.query('CREATE SCHEMA stockhold');
  if (!server.list) return [];
  const rows = await manager.query<{ name: string }[]>('SELECT name FROM stockhold.migrations');
  return rows.map(({ name }) => name);
}

async function applyRest(manager: EntityManager, before: string[], progress: Progress): Promise<string[]> {
  const upgrading = before.length > 0;
  if (upgrading) {
    progress('Upgrading the database. If this is interrupted, nothing will have changed.');
    // Until now it was set, so that a process which froze while it only looked could not keep others from starting.
    await manager.query('SET LOCAL idle_in_transaction_session_timeout = 0');
  }
  const applied = await new MigrationExecutor(
    manager.dataSource,
    manager.queryRunner,
  ).executePendingMigrations();
  if (upgrading) await manager.query(END_OLDER_CONNECTIONS);
  return applied.map(({ name }) => name);
}
