import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { LIMITS } from '../../limits.js';
import { Config } from '../config.js';
import { asFailure, Failure } from '../failure.js';
import { askers } from '../http/asker.js';
import { Database } from './database.js';
import { type Read, ReportPool, type Shares } from './report-pool.js';
import { type Standby, Standbys } from './standbys.js';

export const REPORTS_APPLICATION = 'stockhold-reports';

/** A report takes a core for as long as it runs, so each server runs one of a process's at a time. */
const REPORTS: Shares = {
  name: 'reports',
  running: 1,
  runningPerClient: 1,
  waitingPerClient: LIMITS.waitingReports,
};
const LISTS: Shares = {
  name: 'lists',
  running: 4,
  runningPerClient: 2,
  waitingPerClient: LIMITS.waitingLists,
};

/** The standby is down, or has cancelled the query so as to go on replaying. */
const isStandbyFault = (error: unknown): boolean =>
  !(error instanceof Failure) &&
  (asFailure(error) !== null || /^40/.test((error as { code?: string }).code ?? ''));

/** Where lists and reports run: on connections that checkout, keys and health checks never wait for. */
@Injectable()
export class Reports implements OnApplicationShutdown {
  private readonly lists: ReportPool;
  private readonly primary: ReportPool;
  private readonly onStandby = new Map<Standby, ReportPool>();

  constructor(
    { poolSize }: Config,
    { watch }: Database,
    private readonly standbys: Standbys,
  ) {
    const options = watch.poolOptions(REPORTS_APPLICATION);
    this.lists = new ReportPool(options, { ...LISTS, running: Math.min(LISTS.running, poolSize) });
    this.primary = new ReportPool(options, REPORTS);
    for (const standby of standbys.all)
      this.onStandby.set(
        standby,
        new ReportPool(standbys.poolOptions(standby, REPORTS_APPLICATION), REPORTS),
      );
  }

  /** For a page, which is usually quick and so waits behind no report. */
  list<T>(read: Read<T>): Promise<T> {
    return this.lists.run(read, askers.getStore(), LIMITS.listSeconds);
  }

  /** It sees all that was committed before this call. If a standby fails, `read` runs again on the primary. */
  async run<T>(read: Read<T>): Promise<T> {
    const asker = askers.getStore();
    // The command line is the way to a report that needs longer.
    const seconds = asker && LIMITS.reportSeconds;
    const standby = await this.standbys.caughtUp();
    try {
      if (standby) return await this.onStandby.get(standby)!.run(read, asker, seconds);
    } catch (error) {
      if (!isStandbyFault(error)) throw error;
    }
    return this.primary.run(read, asker, seconds);
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.lists, this.primary, ...this.onStandby.values()].map((pool) => pool.close()));
  }
}
