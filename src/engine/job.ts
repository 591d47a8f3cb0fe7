import type { Command } from '../inventory/command.js';
import type { Outcome } from './answer.js';
import type { Sender } from './idempotency.js';
import { arrayOf } from './sql/arrays.js';

/** A command on its way through a lane. */
export interface Job {
  command: Command<unknown>;
  sender: Sender;
  /** What it adds to a batch, in lines. */
  weight: number;
  queuedAt: number;
  /** Rows that it turned out to need beyond those that it names. */
  extra?: { skus: string[]; reservationIds: string[] };
  resolve(outcome: Outcome<unknown>): void;
  reject(error: unknown): void;
}

export class Names {
  readonly skus = new Set<string>();
  readonly reservationIds = new Set<string>();

  constructor(jobs: readonly Job[]) {
    for (const { command, extra } of jobs) {
      for (const { sku } of command.lines) this.skus.add(sku);
      if (command.reservationIds) for (const id of command.reservationIds) this.reservationIds.add(id);
      if (!extra) continue;
      for (const sku of extra.skus) this.skus.add(sku);
      for (const id of extra.reservationIds) this.reservationIds.add(id);
    }
  }

  /** As the first two parameters of a statement. PostgreSQL would sort the SKUs for each index that it searches. */
  get values(): [string, string] {
    return [arrayOf([...this.skus].sort()), arrayOf([...this.reservationIds])];
  }
}
