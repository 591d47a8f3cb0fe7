import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import type { EntityManager } from 'typeorm';
import { quoted, Refusal } from '../refusal.js';
import { claimKey, isKeyTaken, registerClient, remember, type Remembered } from '../store/idempotency.js';
import { Answer, type Outcome } from './answer.js';

export interface Idempotency {
  key: string;
  fingerprint: string;
}

/** Who sends a command. */
export interface Sender {
  client: string;
  scope?: string;
  idempotency?: Idempotency | undefined;
}

/** The same for two requests that differ only in the order of their keys. */
export const fingerprintOf = (request: unknown): string => hash('sha256', stringify(request) ?? '', 'base64');

/** As stored. 66 bits are ample to tell one request from another under the same key. */
export const shortened = (fingerprint: string): string => fingerprint.slice(0, 11);

export function replay<Result>(first: Remembered, { key, fingerprint }: Idempotency): Outcome<Result> {
  if (first.fingerprint === shortened(fingerprint)) return new Answer(first.body, first.created, true);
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
  if (idempotency) await registerClient(manager, client);
  const attempt = () =>
    manager.transaction('READ COMMITTED', async (transaction) => {
      if (!idempotency) return act(transaction);
      const { key, fingerprint } = idempotency;
      const first = await claimKey(transaction, client, key);
      if (first) return replay<Result>(first, idempotency);
      const outcome = await act(transaction);
      if (outcome instanceof Refusal) return outcome;
      await remember(transaction, {
        client,
        key,
        fingerprint: shortened(fingerprint),
        created: outcome.created,
        body: toStore(outcome),
      });
      return outcome;
    });
  // The engine takes no advisory lock, so one of its commands may have claimed the key meanwhile.
  return attempt().catch((error: unknown) => {
    if (isKeyTaken(error)) return attempt();
    throw error;
  });
}
