import type { DataSource } from 'typeorm';
import type { Config } from '../config.js';

/** The settings on which all who run jobs must agree, or one would prune or fail what another would keep or send. */
export type JobSettings = Pick<Config, 'webhookAllow' | 'retentionDays'>;

/** For the Nest hosts that share the database. */
export async function recordServerSettings(database: DataSource, settings: JobSettings): Promise<void> {
  await database.query(
    `INSERT INTO stockhold.server_settings (webhook_allow, retention_days, valid_until) VALUES ($1, $2, 'infinity')
     ON CONFLICT (only_row) DO UPDATE SET webhook_allow = $1, retention_days = $2, valid_until = 'infinity'`,
    [settings.webhookAllow, settings.retentionDays],
  );
}

/** Those of the server that started last, if any has. */
export async function serverSettings(database: DataSource): Promise<JobSettings | undefined> {
  const [settings] = await database.query<JobSettings[]>(
    `SELECT webhook_allow AS "webhookAllow", retention_days AS "retentionDays"
     FROM stockhold.server_settings WHERE valid_until > stockhold.clock()`,
  );
  return settings;
}
