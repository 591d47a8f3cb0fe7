import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { unescape } from 'node:querystring';

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
type SslMode = (typeof SSL_MODES)[number];

/** node-postgres's own spellings, of `sslmode` and of its `ssl` parameter. */
const SSL_ALIASES: Record<string, SslMode> = {
  'no-verify': 'require',
  true: 'verify-full',
  1: 'verify-full',
  false: 'disable',
  0: 'disable',
};

/** One server of a URL, in libpq's terms. The service and `pg_dump` both connect from it, so they cannot differ. */
export interface Address {
  host?: string;
  port?: string;
  user?: string;
  password?: string;
  dbname?: string;
  options?: string;
  sslmode: SslMode;
  /** The only authority to trust. Without it, Node's are trusted, and `ownAuthority()`. */
  sslrootcert?: string;
  sslcert?: string;
  sslkey?: string;
  sslnegotiation?: string;
}

const URL_PARTS = /^postgres(?:ql)?:\/\/(?:([^:/?]*)(?::([^/?]*))?@)?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s;
const HOST_AND_PORT = /^(?:\[(.+)\]|([^:]*))(?::(\d*))?$/;
const TIME_OUTS = ['statement_timeout', 'lock_timeout', 'idle_in_transaction_session_timeout'];

/** The file in which libpq looks for an authority when the URL names none. */
export function ownAuthority(): string | undefined {
  return [join(homedir(), '.postgresql', 'root.crt')].find((file) => existsSync(file));
}

function sslModeOf(asked: string, rootCert: string | undefined): SslMode {
  const mode = SSL_ALIASES[asked] ?? SSL_MODES.find((it) => it === asked);
  if (!mode) throw new Error(`The database URL's sslmode must be one of ${SSL_MODES.join(', ')}.`);
  if (asked !== 'require' && mode !== 'verify-ca') return mode;
  // Anyone can have a public authority's certificate, so with those only the name proves anything.
  if (rootCert === 'system') return 'verify-full';
  if (rootCert ?? ownAuthority()) return 'verify-ca';
  return mode === 'verify-ca' ? 'verify-full' : mode;
}

/** Reads a URL as libpq does: with one host or several, and with the `PG*` variables for what it leaves out. */
export function addressesOf(url: string): Address[] {
  const [, user = '', password = '', authority, path = '', query] = URL_PARTS.exec(url) ?? [];
  const listed = authority?.split(',').map((text) => HOST_AND_PORT.exec(text));
  if (!listed?.every((it) => it !== null)) {
    throw new Error(
      'A database URL must be postgres://user:password@host:port/database, with any / or ? in the password percent-encoded.',
    );
  }
  const parameters = new URLSearchParams(query);
  const setting = (name: string, inUrl = '', variable = `PG${name.toUpperCase()}`) =>
    [parameters.get(name), unescape(inUrl), process.env[variable]].find(Boolean) ?? undefined;

  const hosts = setting('host', listed.map((it) => it[1] ?? it[2]).join())?.split(',') ?? [undefined];
  const ports = setting('port', listed.map((it) => it[3]).join())?.split(',') ?? [];
  const rootCert = setting('sslrootcert');
  const implied = ['sslrootcert', 'sslcert', 'sslnegotiation'].some((name) => parameters.has(name));
  const options = [
    setting('options'),
    ...TIME_OUTS.map((name) => parameters.get(name)?.replace(/^/, `-c ${name}=`)),
  ];
  const shared = {
    user: setting('user', user),
    password: setting('password', password),
    dbname: setting('dbname', path, 'PGDATABASE'),
    options: options.filter(Boolean).join(' ') || undefined,
    sslmode: sslModeOf(
      setting('sslmode', parameters.get('ssl') ?? '') ?? (implied ? 'verify-full' : 'disable'),
      rootCert,
    ),
    sslrootcert: rootCert === 'system' ? undefined : rootCert,
    sslcert: setting('sslcert'),
    sslkey: setting('sslkey'),
    sslnegotiation: setting('sslnegotiation'),
  };
  return hosts.map((host, index) => ({ ...shared, host, port: ports[ports.length > 1 ? index : 0] }));
}
