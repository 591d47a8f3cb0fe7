import type { EntityManager } from 'typeorm';
import { Refusal } from '../refusal.js';
import type { Outcome } from './answer.js';
import { once, type Sender } from './idempotency.js';

/** A refusal is not remembered, so this looks a key up without using it. */
const UNANSWERED = new Refusal('not_found', 'The key is new.');

/**
 * Idempotency for work that takes several transactions. Its key is recorded at the end, so `act` must be
 * harmless to repeat: a retry finishes what was cut short.
 */
export async function onceInSteps<Result>(
  manager: EntityManager,
  sender: Sender,
  act: () => Promise<Outcome<Result>>,
): Promise<Outcome<Result>> {
  if (!sender.idempotency) return act();
  const record = (outcome: Outcome<Result>) => once(manager, sender, () => Promise.resolve(outcome));
  const first = await record(UNANSWERED);
  return first === UNANSWERED ? record(await act()) : first;
}
