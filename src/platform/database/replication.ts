import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Config } from '../config.js';
import { Log } from '../log.js';
import { addressesOf } from './address.js';
import { Database } from './database.js';

// All that any user may see. A sender with a database feeds logical decoding, and is never promoted.
const SETTINGS = `
  SELECT current_setting('synchronous_standby_names') AS names, current_setting('synchronous_commit') AS commit,
         EXISTS (SELECT FROM pg_stat_replication r JOIN pg_stat_activity a USING (pid)
                 WHERE a.datid IS NULL AND r.application_name !~ '^pg_(basebackup|receivewal)$') AS streaming`;

/** Whether a failover could lose an order that was acknowledged. */
@Injectable()
export class Replication implements OnApplicationBootstrap {
  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    await this.warn();
    this.database.watch.on('found', () => void this.warn());
  }

  /** The setting that allows it, if one does. A server with no standby has no failover. */
  async risk(): Promise<string | undefined> {
    const [{ names, commit, streaming }] =
      await this.database.query<[{ names: string; commit: string; streaming: boolean }]>(SETTINGS);
    const { databaseUrl, databaseReadUrl } = this.config;
    if (!streaming && !names && !databaseReadUrl && addressesOf(databaseUrl).length === 1) return undefined;
    if (!names) return 'synchronous_standby_names is empty';
    // Changes to stock turn `off` on.
    return commit === 'local' ? 'synchronous_commit is local' : undefined;
  }

  private async warn(): Promise<void> {
    const reason = await this.risk().catch(() => undefined);
    if (reason)
      this.log.warn(
        { reason },
        'commits do not wait for a standby, so a failover could lose acknowledged orders',
      );
  }
}
