import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Config } from '../../platform/config.js';
import { Database } from '../../platform/database/database.js';
import { serverSettings } from '../../platform/database/server-settings.js';
import { Log } from '../../platform/log.js';
import { oneAtATime } from '../../platform/time.js';
import { configFromOptions, OPTIONS, type StockholdOptions } from './options.js';

const LOOK_MS = 1_000;

/** Has the host's jobs go by the settings of a server on the same database, except where the host has its own. */
@Injectable()
export class ServerFollower implements OnModuleInit, OnModuleDestroy {
  private timer: NodeJS.Timeout | undefined;
  private lastSeen = '';

  constructor(
    @Inject(OPTIONS) private readonly options: StockholdOptions,
    private readonly config: Config,
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  /** Before any job starts. */
  async onModuleInit(): Promise<void> {
    if (this.config.role === 'api') return;
    const follow = oneAtATime(() => this.follow());
    await follow();
    // The jobs themselves report an outage.
    this.timer = setInterval(() => void follow().catch(() => undefined), LOOK_MS).unref();
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  private async follow(): Promise<void> {
    const server = await serverSettings(this.database);
    const seen = JSON.stringify([server]);
    if (seen === this.lastSeen) return;
    this.lastSeen = seen;
    const own = configFromOptions(this.options);
    for (const name of ['webhookAllow', 'retentionDays'] as const) {
      const value = server && this.options[name] === undefined ? server[name] : own[name];
      Object.assign(this.config, { [name]: value });
      if (server && value !== server[name]) {
        const facts = { here: value, server: server[name] };
        this.log.warn(
          facts,
          `${name} is not the server's, so a job's outcome depends on which of them runs it`,
        );
      }
    }
  }
}
