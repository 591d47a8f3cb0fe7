import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, statSync } from 'node:fs';
import { open, rename, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import pg from 'pg';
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

async function query<Row extends pg.QueryResultRow>(url: string, sql: string): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<Row>(sql)).rows;
  } finally {
    await client.end();
  }
}

async function describe(url: string): Promise<Database> {
  const [database] = await query<Database>(
    url,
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

/** Any user can read a command line, so the password travels in the environment. */
function libpqConnection(url: string): { arg: string; env: Record<string, string> } {
  const parsed = new URL(url);
  const password = parsed.searchParams.get('password') ?? decodeURIComponent(parsed.password);
  parsed.password = '';
  parsed.searchParams.delete('password');
  // These two spellings are node-postgres's own.
  parsed.searchParams.delete('uselibpqcompat');
  if (parsed.searchParams.get('sslmode') === 'no-verify') parsed.searchParams.set('sslmode', 'require');
  // libpq does not read a plus sign as a space.
  parsed.search = parsed.search.replaceAll('+', '%20');
  return { arg: `--dbname=${parsed.href}`, env: password ? { PGPASSWORD: password } : {} };
}

async function runTool(tool: string, args: string[], url?: string): Promise<string> {
  const connection = url === undefined ? undefined : libpqConnection(url);
  const child = spawn(tool, connection ? [connection.arg, '--no-password', ...args] : args, {
    env: { ...process.env, ...connection?.env },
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
  const { major, tables, extensions } = await describe(url);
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
    await runTool(tool, ['--format=custom', ...parts, `--file=${draft}`], url);
    await rename(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Loads a backup into a database that has no Stockhold tables, in one transaction. */
export async function restore(url: string, file: string): Promise<void> {
  const source = resolve(file);
  if (!statSync(source, { throwIfNoEntry: false })) throw new Error(`${file} does not exist.`);
  const { major, hasSchema, tables } = await describe(url);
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
  const list = join(tmpdir(), `stockhold-restore-${randomUUID()}`);
  const entries = contents.split('\n').filter((line) => wanted.test(line));
  await writeFile(list, entries.join('\n'), { flag: 'wx', mode: 0o600 });
  try {
    const options = ['--single-transaction', '--no-owner', '--no-privileges', '--no-tablespaces'];
    await runTool(tool, [...options, `--use-list=${list}`, source], url);
  } finally {
    rmSync(list);
  }
  // A dump carries no planner statistics.
  await query(url, `ANALYZE ${(await describe(url)).tables.join(', ')}`);
}
