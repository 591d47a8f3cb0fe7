import type { FactoryProvider, ModuleMetadata } from '@nestjs/common';
import { SYSTEM } from '../../inventory/books.js';
import { LIMITS } from '../../limits.js';
import { type Config, configOf } from '../../platform/config.js';
import { isName } from '../../platform/validation/fields.js';

export const OPTIONS = Symbol('Stockhold options');

export interface StockholdOptions {
  /** It may be the host's own database: Stockhold keeps to its own schemas. */
  databaseUrl: string;
  /** Standbys, for `checkSkus`. */
  databaseReadUrl?: string;
  /** Without it, jobs are queued in PostgreSQL. */
  redisUrl?: string;
  /** The host's name in the ledger, and the owner of its idempotency keys. `app` unless given. */
  client?: string;
  /** `api` runs no jobs, for when another process does. */
  role?: 'all' | 'api';
  holdSeconds?: number;
  /** Unless given, that of a `stockhold serve` on the same database, or else 30. */
  retentionDays?: number;
  /** Private hosts or ranges that webhooks may reach, with commas between. Unless given, the server's too. */
  webhookAllow?: string;
  /** The shop's, for the locations of a new database. The process's own unless given. */
  timeZone?: string;
  poolSize?: number;
  logLevel?: 'debug' | 'info' | 'warn' | 'error' | 'silent';
}

export interface StockholdAsyncOptions
  extends Pick<ModuleMetadata, 'imports'>, Pick<FactoryProvider<StockholdOptions>, 'inject' | 'useFactory'> {}

/** The environment is the host's, so nothing is read from it. */
export function configFromOptions({ client, ...settings }: StockholdOptions): Config {
  if (!settings.databaseUrl) throw new Error('StockholdModule needs a databaseUrl.');
  const fits = (name: string) => name && name !== SYSTEM && name.length <= LIMITS.nameLength && isName(name);
  if (client !== undefined && !fits(client)) {
    throw new Error(`client must be a name of 1 to ${LIMITS.nameLength} characters, other than "${SYSTEM}".`);
  }
  return configOf(settings);
}
