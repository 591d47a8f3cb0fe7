import { Injectable } from '@nestjs/common';
import { type BatchReport, Engine } from '../../engine/engine.js';
import { expire } from '../../inventory/commands/expire.js';
import { Database } from '../../platform/database/database.js';
import { Failure } from '../../platform/failure.js';
import { Log } from '../../platform/log.js';
import { Sweeps } from '../../platform/queue/sweeps.js';
import { findOverdueHolds } from '../../store/holds.js';

export const EXPIRE_HOLDS = 'expire-holds';

const SWEEP_MS = 5_000;
/** Absorbs a small difference between the queue's clock and the database's. */
const MARGIN_MS = 25;

/** Marks overdue holds expired and announces them. Their units could be sold from the deadline in any case. */
@Injectable()
export class HoldExpiry {
  private readonly scheduled = new Set<number>();

  constructor(
    private readonly engine: Engine,
    private readonly database: Database,
    private readonly sweeps: Sweeps,
    private readonly log: Log,
  ) {
    sweeps.every(EXPIRE_HOLDS, SWEEP_MS, (signal) => this.expireDue(signal));
    engine.on('batch', (report) => {
      if (report.lane !== 'read') this.schedule(report);
    });
  }

  /** One delayed job for each second in which holds fall due, however many they are. */
  private schedule({ books }: BatchReport): void {
    for (const reservation of books.reservations.values()) {
      if (reservation?.status !== 'held') continue;
      const second = Math.ceil(reservation.expiresAt! / 1000);
      if (this.scheduled.has(second)) continue;
      if (this.scheduled.size >= 1_000) this.scheduled.clear();
      this.scheduled.add(second);
      const delay = Math.max(0, second * 1000 - books.now) + MARGIN_MS;
      this.sweeps.schedule(EXPIRE_HOLDS, { jobId: `due-${second}`, delay });
    }
  }

  private async expireDue(signal: AbortSignal): Promise<void> {
    const failed: string[] = [];
    while (!signal.aborted) {
      const due = await findOverdueHolds(this.database.manager, failed);
      if (due.length === 0) break;
      const expiries = due.map((id) =>
        this.engine.run(expire(id)).catch((err: unknown) => {
          if (err instanceof Failure) throw err;
          failed.push(id);
          this.log.error({ err, reservationId: id }, 'cannot expire a hold');
        }),
      );
      await Promise.all(expiries);
    }
    if (failed.length > 0)
      throw new Error(`${failed.length} holds could not be expired, the first being ${failed[0]!}`);
  }
}
