import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { Sweeps } from '../../platform/queue/sweeps.js';
import { readHead } from '../../store/changes.js';
import { NUMBERING, outwait } from '../../store/in-flight.js';
import { noteSpans } from '../../store/ledger-spans.js';

export const NOTE_SPANS = 'note-ledger-spans';

const SWEEP_MS = 10_000;

/** Keeps searches of the ledger quick. They are right without it. */
@Injectable()
export class LedgerSpans {
  constructor(
    private readonly database: Database,
    sweeps: Sweeps,
  ) {
    sweeps.every(NOTE_SPANS, SWEEP_MS, (signal) => this.note(signal));
  }

  private async note(signal: AbortSignal): Promise<void> {
    const { manager } = this.database;
    const { movement } = await readHead(manager);
    if (!(await outwait(manager, NUMBERING, 1_000))) return;
    while (!signal.aborted && (await noteSpans(manager, movement))) await sleep(50);
  }
}
