import type { Command } from '../inventory/command.js';
import type { Needs } from '../store/batch/load.js';
import type { Outcome } from './answer.js';
import type { Sender } from './idempotency.js';

/** A command on its way through a lane. */
export interface Task {
  command: Command<unknown>;
  sender: Sender;
  /** The rows that it will touch, as far as is known. It only grows. */
  weight: number;
  /** Whether its reservations' rows are in its weight. */
  weighed: boolean;
  queuedAt: number;
  /** Rows that it turned out to need beyond those that it names. */
  extra?: { skus: string[]; reservationIds: string[] };
  resolve(outcome: Outcome<unknown>): void;
  reject(error: unknown): void;
}

export function needsOf(tasks: readonly Task[]): Needs {
  const needs: Needs = {
    skus: new Set(),
    reservationIds: new Set(),
    clients: new Set(),
    references: [],
    keys: [],
  };
  for (const { command, sender, extra } of tasks) {
    for (const { sku } of command.lines) needs.skus.add(sku);
    if (command.reservationIds) for (const id of command.reservationIds) needs.reservationIds.add(id);
    needs.clients.add(sender.client);
    if (command.reference) needs.references.push([sender.client, command.reference]);
    if (sender.idempotency) needs.keys.push([sender.client, sender.idempotency.key]);
    if (!extra) continue;
    for (const sku of extra.skus) needs.skus.add(sku);
    for (const id of extra.reservationIds) needs.reservationIds.add(id);
  }
  return needs;
}
