import { jsonOf, type StoredEvent } from '../events/event-log.js';
import { type Attempt, GONE } from './attempt.js';
import { POLICY } from './policy.js';
import type { Send } from './transport.js';

/** By event id. `jitter` is the share of the usual wait that a retry is to wait. */
export type Attempts = Map<number, Attempt & { jitter: number }>;

/** The reservation or item that the event is about. */
function subjectOf(event: StoredEvent): string | number {
  const { data } = JSON.parse(jsonOf(event)) as { data: { id?: string; sku?: string } };
  return data.sku ?? data.id ?? event.id;
}

/**
 * Sends events to one endpoint, several subjects at a time and each subject's in order. It leaves the
 * rest unsent once the endpoint has stopped answering or asked to be left alone, or the time is up.
 */
export async function sendRound(events: StoredEvent[], send: Send, stop: AbortSignal): Promise<Attempts> {
  const attempts: Attempts = new Map();
  const subjects = Map.groupBy(events, subjectOf).values();
  let deadline = performance.now() + POLICY.roundMs;
  let unanswered = 0;

  const work = async () => {
    for (const ofSubject of subjects) {
      // One for the subject, so that its events are also retried in order.
      const jitter = 1 - Math.random() * POLICY.jitter;
      for (const event of ofSubject) {
        if (stop.aborted || performance.now() > deadline) return;
        const attempt = await send(event);
        if (!attempt) return;
        attempts.set(event.id, { ...attempt, jitter });
        unanswered = attempt.status === null ? unanswered + 1 : 0;
        if (unanswered >= POLICY.failuresToRest || attempt.restSeconds || attempt.status === GONE)
          deadline = 0;
      }
    }
  };
  await Promise.all(Array.from({ length: POLICY.parallel }, work));
  return attempts;
}
