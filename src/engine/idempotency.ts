import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import type { EntityManager } from 'typeorm';
import { quoted, Refusal } from '../refusal.js';
import { Answer, type Outcome } from './answer.js';

export interface Idempotency {
  key: string;
  fingerprint: string;
}

/** Who sends a command. */
export interface Sender {
  client: string;
  idempotency?: Idempotency | undefined;
}

export interface Remembered extends Idempotency {
  client: string;
  created: boolean;
  body: string;
}

/** The same for two requests that differ only in the order of their keys. */
export const fingerprintOf = (request: unknown): string => hash('sha256', stringify(request) ?? '', 'base64');

export function replay<Result>(first: Remembered, { key, fingerprint }: Idempotency): Outcome<Result> {
  if (first.fingerprint === fingerprint) return new Answer(first.body, first.created, true);
  return new Refusal(
    'idempotency_key_reused',
    `The Idempotency-Key ${quoted(key)} was used for a different request.`,
  );
}

/**
 * Idempotency for writes that touch no stock and so do not pass through the engine. `act` runs in the
 * transaction that records its key. `toStore` removes what a replay must not hold, such as a secret.
 */
export async function once<Result>(
  manager: EntityManager,
  { client, idempotency }: Sender,
  act: (transaction: EntityManager) => Promise<Outcome<Result>>,
  toStore: (answer: Answer<Result>) => string = (answer) => answer.json,
): Promise<Outcome<Result>> {
  const attempt = () =>
    manager.transaction('READ COMMITTED', async (transaction) => {
      if (!idempotency) return act(transaction);
      const id = [client, idempotency.key];
      // A twin waits here until the first has committed.
      await transaction.query('SELECT pg_advisory_xact_lock(hashtext($1), hashtext($2))', id);
      const [first] = await transaction.query<Remembered[]>(
        'SELECT fingerprint, created, body FROM stockhold.idempotency WHERE client = $1 AND key = $2',
        id,
      );
      if (first) return replay<Result>(first, idempotency);
      const outcome = await act(transaction);
      if (outcome instanceof Refusal) return outcome;
      await transaction.query(
        `INSERT INTO stockhold.idempotency (client, key, fingerprint, created, body, created_at)
       VALUES ($1, $2, $3, $4, $5, stockhold.clock())`,
        [...id, idempotency.fingerprint, outcome.created, toStore(outcome)],
      );
      return outcome;
    });
  // The engine takes no advisory lock, so one of its commands may have claimed the key meanwhile.
  return attempt().catch((error: unknown) => {
    if ((error as { constraint?: string }).constraint === 'idempotency_pkey') return attempt();
    throw error;
  });
}
