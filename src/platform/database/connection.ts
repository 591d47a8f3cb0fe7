import { readFileSync } from 'node:fs';
import { type ConnectionOptions, getCACertificates } from 'node:tls';
import pg from 'pg';
import { type Address, addressesOf, ownAuthority } from './address.js';

const { INT8, NUMERIC, DATE } = pg.types.builtins;

// Counters stay far below 2^53. A date must stay text: as a Date it would depend on this process's time zone.
const types = new pg.TypeOverrides();
types.setTypeParser(INT8, Number);
types.setTypeParser(NUMERIC, Number);
types.setTypeParser(DATE, (text: string) => text);

export const CONNECT_MS = 4_000;

/** The certificates that may vouch for the server. Undefined stands for Node's own. */
export function authoritiesOf({ sslmode, sslrootcert }: Address): string[] | undefined {
  const file = sslrootcert ?? ownAuthority();
  if (!file) return undefined;
  const others = sslrootcert || sslmode === 'verify-ca' ? [] : getCACertificates();
  return [readFileSync(file, 'utf8'), ...others];
}

/** Files are read for each connection, so that a renewed certificate needs no restart. */
function tlsOf(address: Address): ConnectionOptions | false {
  const { sslmode, sslcert, sslkey } = address;
  if (sslmode === 'disable') return false;
  const identity = { cert: sslcert && readFileSync(sslcert), key: sslkey && readFileSync(sslkey) };
  if (!sslmode.startsWith('verify')) return { ...identity, rejectUnauthorized: false };
  const anyName = sslmode === 'verify-ca' && { checkServerIdentity: () => undefined };
  return { ...identity, ...anyName, ca: authoritiesOf(address) };
}

export const clientOptions = (address: Address, application: string): pg.ClientConfig => ({
  host: address.host,
  port: Number(address.port),
  user: address.user,
  password: address.password,
  database: address.dbname,
  options: address.options,
  ssl: tlsOf(address),
  sslnegotiation: address.sslnegotiation as pg.ClientConfig['sslnegotiation'],
  // Never the URL's: processes find each other's transactions by this name.
  application_name: application,
  types,
  connectionTimeoutMillis: CONNECT_MS,
  keepAlive: true,
  keepAliveInitialDelayMillis: 5_000,
});

/** For the first server of a URL, unwatched. */
export const connectionOptions = (url: string, application: string): pg.ClientConfig =>
  clientOptions(addressesOf(url)[0]!, application);

// A pooler gives its clients process ids of its own. PgBouncer keeps the first three settings for each
// client; the others would leak through it to its other users.
const SESSION = `
  SELECT pg_backend_pid() <> $1 AS pooled, (
    SELECT count(set_config(name, value, false))
    FROM (VALUES ('DateStyle', 'ISO, MDY', true), ('TimeZone', 'UTC', true), ('standard_conforming_strings', 'on', true),
                 ('IntervalStyle', 'postgres', false), ('extra_float_digits', '1', false), ('array_nulls', 'on', false),
                 ('default_transaction_isolation', 'read committed', false)) wanted (name, value, kept)
    WHERE current_setting(name) <> value AND (kept OR pg_backend_pid() = $1))`;

/** Makes a new connection read and write values as the code expects, whatever the database's or user's defaults. */
export async function startSession(client: pg.ClientBase): Promise<{ pooled: boolean }> {
  // A connection's failure reaches whoever is using it through their query.
  client.on('error', () => undefined);
  const { processID } = client as unknown as { processID: number };
  return (await client.query<{ pooled: boolean }>(SESSION, [processID])).rows[0]!;
}

/** Options for a pool that asks `next` where each new connection should go, and has it pass `check`. */
export const poolOf = (
  next: () => pg.ClientConfig,
  check: (client: pg.ClientBase) => Promise<unknown>,
): pg.PoolConfig => ({
  connectionTimeoutMillis: CONNECT_MS,
  Client: class extends pg.Client {
    constructor() {
      super(next());
    }
  },
  // eslint-disable-next-line @typescript-eslint/no-misused-promises -- pg awaits it, though its types say void
  onConnect: check,
});
