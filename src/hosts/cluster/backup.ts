import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, statSync } from 'node:fs';
import { mkdtempDisposable, open, rename, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { getCACertificates } from 'node:tls';
import pg from 'pg';
import type { Address } from '../../platform/database/address.js';
import { authoritiesOf, clientOptions } from '../../platform/database/connection.js';
import { ConnectionWatch } from '../../platform/database/connection-watch.js';
import { findInstallations, installAdvice } from './binaries.js';

const SCHEMA = 'stockhold';

interface Database {
  major: number;
  hasSchema: boolean;
  /** Quoted, with their schema. */
  tables: string[];
  /** Those that Stockhold's tables and indexes use, which a dump of one schema would leave out. */
  extensions: string[];
}

async function serverOf(url: string, toRead: boolean): Promise<Address> {
  await using watch = await ConnectionWatch.open(url, { toRead });
  return watch.primary.address;
}

async function query<Row extends pg.QueryResultRow>(server: Address, sql: string): Promise<Row[]> {
  const client = new pg.Client(clientOptions(server, 'stockhold-backup'));
  await client.connect();
  try {
    return (await client.query<Row>(sql)).rows;
  } finally {
    await client.end();
  }
}

async function describe(server: Address): Promise<Database> {
  const [database] = await query<Database>(
    server,
    `SELECT current_setting('server_version_num')::int / 10000 AS major,
            to_regnamespace('${SCHEMA}') IS NOT NULL AS "hasSchema",
            ARRAY(SELECT format('%I.%I', schemaname, tablename)
                  FROM pg_tables WHERE schemaname = '${SCHEMA}') AS tables,
            ARRAY(SELECT DISTINCT quote_ident(e.extname)
                  FROM pg_class ours
                  JOIN pg_depend used ON (used.classid, used.objid) = (ours.tableoid, ours.oid)
                  JOIN pg_depend member ON (member.classid, member.objid) = (used.refclassid, used.refobjid)
                  JOIN pg_extension e ON (e.tableoid, e.oid) = (member.refclassid, member.refobjid)
                  WHERE ours.relnamespace = to_regnamespace('${SCHEMA}') AND member.deptype = 'e') AS extensions`,
  );
  return database!;
}

/** An older tool refuses the server, and a much newer one writes SQL that the server may not know. */
function toolFor(name: 'pg_dump' | 'pg_restore', major: number): string {
  const nearest = findInstallations(name).find((installation) => installation.major >= major);
  if (nearest) return join(nearest.bin, name);
  throw new Error(`${name} ${major} or later is not installed. ${installAdvice('postgresql-client', major)}`);
}

const scratchDir = () => mkdtempDisposable(join(tmpdir(), 'stockhold-backup-'));

/** Any user can read a command line, so the address travels in the environment. */
async function libpqEnvironment(server: Address, dir: string): Promise<NodeJS.ProcessEnv> {
  // libpq has no authorities of its own, so it gets those that the service trusts. It verifies if the file exists.
  const sslrootcert = join(dir, 'root.crt');
  if (server.sslmode.startsWith('verify')) {
    await writeFile(sslrootcert, (authoritiesOf(server) ?? getCACertificates()).join('\n'));
  }
  const { dbname: database, host, ...rest } = server;
  // With no host, pg goes to localhost and libpq to a socket.
  const settings = { ...rest, database, host: host ?? 'localhost', sslrootcert };
  return Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [`PG${name.toUpperCase()}`, value]),
  );
}

async function runTool(tool: string, args: string[], server?: Address): Promise<string> {
  await using dir = await scratchDir();
  const child = spawn(tool, server ? ['--dbname=postgres://', '--no-password', ...args] : args, {
    env: { ...process.env, ...(server && (await libpqEnvironment(server, dir.path))) },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (child.exitCode !== 0) throw new Error(errors.trim() || `${tool} was interrupted.`);
  return output;
}

/** Writes one consistent snapshot of Stockhold's tables. `file` appears whole or not at all. */
export async function backUp(url: string, file: string): Promise<void> {
  const target = resolve(file);
  if (statSync(target, { throwIfNoEntry: false })?.isFile() === false) {
    throw new Error(`${file} is not a regular file. Name the file to write, such as stockhold.dump.`);
  }
  const server = await serverOf(url, true);
  const { major, tables, extensions } = await describe(server);
  if (tables.length === 0) {
    throw new Error(
      'This database holds no Stockhold data. Check that DATABASE_URL or STOCKHOLD_DATA_DIR is set as it is for the service.',
    );
  }
  const tool = toolFor('pg_dump', major);
  const draft = `${target}.${randomUUID().slice(0, 8)}.partial`;
  const handle = await open(draft, 'wx', 0o600).catch((cause: unknown) => {
    const { code } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot write in ${dirname(target)} (${String(code)}).`, { cause });
  });
  await handle.close();
  try {
    const parts = [`--schema=${SCHEMA}`, ...extensions.map((name) => `--extension=${name}`)];
    // pg_dump flushes the file to disk before it exits.
    await runTool(tool, ['--format=custom', ...parts, `--file=${draft}`], server);
    await rename(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Loads a backup into a database that has no Stockhold tables, in one transaction. */
export async function restore(url: string, file: string): Promise<void> {
  const source = resolve(file);
  if (!statSync(source, { throwIfNoEntry: false })) throw new Error(`${file} does not exist.`);
  const server = await serverOf(url, false);
  const { major, hasSchema, tables } = await describe(server);
  if (tables.length > 0) {
    throw new Error(
      'This database already holds Stockhold data, and was left untouched. ' +
        'Set DATABASE_URL to an empty database, or STOCKHOLD_DATA_DIR to a new directory.',
    );
  }
  const tool = toolFor('pg_restore', major);
  const contents = await runTool(tool, ['--list', source]);
  if (!contents.includes(` TABLE DATA ${SCHEMA} `)) throw new Error(`${file} is not a Stockhold backup.`);

  // The schema may have been made beforehand by someone with more rights; nothing beside it is touched.
  const wanted = new RegExp(
    `^[\\d; ]+([A-Z ]+ ${SCHEMA}|EXTENSION -${hasSchema ? '' : `|SCHEMA - ${SCHEMA}`}) `,
  );
  await using dir = await scratchDir();
  const list = join(dir.path, 'list');
  const entries = contents.split('\n').filter((line) => wanted.test(line));
  await writeFile(list, entries.join('\n'));
  const options = ['--single-transaction', '--no-owner', '--no-privileges', '--no-tablespaces'];
  await runTool(tool, [...options, `--use-list=${list}`, source], server);
  // A dump carries no planner statistics.
  await query(server, `ANALYZE ${(await describe(server)).tables.join(', ')}`);
}
