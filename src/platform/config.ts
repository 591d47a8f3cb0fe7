import { IsString, Matches, MinLength } from 'class-validator';
import { LIMITS } from '../limits.js';
import { Default, OneOf, Optional, Whole } from './validation/fields.js';
import { validatorOf } from './validation/validator.js';

export const ROLES = ['all', 'api', 'worker'] as const;

export class Config {
  @Default('all')
  @OneOf(ROLES)
  role!: (typeof ROLES)[number];

  @Default(3000)
  @Whole(0, 65_535)
  port!: number;

  @Default('127.0.0.1')
  @IsString()
  host!: string;

  /** Empty until the private cluster, which takes its place, has started. */
  @Default('')
  @IsString()
  @Matches(/^$|^postgres(ql)?:\/\//, { message: 'must start with postgres://' })
  databaseUrl!: string;

  @Optional()
  @IsString()
  @Matches(/^postgres(ql)?:\/\//, { message: 'must start with postgres://' })
  databaseReadUrl?: string;

  @Optional()
  @IsString()
  @Matches(/^rediss?(\+sentinel)?:\/\//, {
    message: 'must start with redis://, rediss://, redis+sentinel:// or rediss+sentinel://',
  })
  redisUrl?: string;

  /** Of a new database's locations. The process's own unless given, so the environment's setting is `TZ`. */
  @Optional()
  @IsString()
  timeZone?: string;

  @Optional()
  @IsString()
  dataDir?: string;

  @Optional()
  @IsString()
  @MinLength(32)
  @Matches(/^[!-~]+$/, { message: 'must be ASCII with no spaces' })
  adminKey?: string;

  @Default(1800)
  @Whole(1, LIMITS.holdSeconds)
  holdSeconds!: number;

  @Default('')
  @IsString()
  webhookAllow!: string;

  /** Events and finished deliveries. Never less than a delivery's retries take. */
  @Default(30)
  @Whole(7, 3650)
  retentionDays!: number;

  @Default(10)
  @Whole(2, 1000)
  poolSize!: number;

  @Default('info')
  @OneOf(['debug', 'info', 'warn', 'error', 'silent'])
  logLevel!: string;
}

const VARIABLES: Record<Exclude<keyof Config, 'role' | 'timeZone'>, string> = {
  port: 'PORT',
  host: 'HOST',
  databaseUrl: 'DATABASE_URL',
  databaseReadUrl: 'DATABASE_READ_URL',
  redisUrl: 'REDIS_URL',
  dataDir: 'STOCKHOLD_DATA_DIR',
  adminKey: 'STOCKHOLD_ADMIN_KEY',
  holdSeconds: 'STOCKHOLD_HOLD_SECONDS',
  webhookAllow: 'STOCKHOLD_WEBHOOK_ALLOW',
  retentionDays: 'STOCKHOLD_RETENTION_DAYS',
  poolSize: 'STOCKHOLD_POOL_SIZE',
  logLevel: 'STOCKHOLD_LOG_LEVEL',
};

/** Fills in defaults. An error names the setting and never repeats its value, which may be a secret. */
export function configOf(
  settings: Partial<Record<keyof Config, unknown>>,
  names: Record<string, string> = {},
): Config {
  const config = Object.assign(new Config(), settings);
  const refusal = validatorOf(Config, 'text')(config);
  if (refusal) throw new Error(refusal.detail.replace(/^\w+/, (setting) => names[setting] ?? setting));
  return config;
}

export function configFromEnvironment(overrides: Partial<Config> = {}, environment = process.env): Config {
  // Compose and CI systems pass an unset variable as an empty one.
  const set = Object.entries(VARIABLES).filter(([, name]) => environment[name]);
  return configOf(
    { ...Object.fromEntries(set.map(([key, name]) => [key, environment[name]])), ...overrides },
    VARIABLES,
  );
}
