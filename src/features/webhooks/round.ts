import type { StoredEvent } from '../events/event-log.js';
import { POLICY } from './policy.js';
import type { Attempt, Send } from './transport.js';

/** Events of one reservation, or of one item, in their order. */
function threadsOf(events: StoredEvent[]): StoredEvent[][] {
  const threads = new Map<string | number, StoredEvent[]>();
  for (const event of events) {
    const { id, sku } = JSON.parse(event.data) as { id?: string; sku?: string };
    const subject = sku ?? id ?? event.id;
    const thread = threads.get(subject);
    if (thread) thread.push(event);
    else threads.set(subject, [event]);
  }
  return [...threads.values()];
}

/**
 * Sends events to one endpoint, several threads at a time, and gives the attempts by event id. It leaves
 * the rest unsent once the endpoint has stopped answering or asked for a pause, or the time is up.
 */
export async function sendRound(
  events: StoredEvent[],
  send: Send,
  stop: AbortSignal,
): Promise<Map<number, Attempt>> {
  const attempts = new Map<number, Attempt>();
  const threads = threadsOf(events).values();
  let deadline = performance.now() + POLICY.roundMs;
  let unanswered = 0;

  const work = async () => {
    for (const thread of threads) {
      for (const event of thread) {
        if (stop.aborted || performance.now() > deadline) return;
        const attempt = await send(event);
        if (!attempt) return;
        attempts.set(event.id, attempt);
        unanswered = attempt.status === null ? unanswered + 1 : 0;
        if (unanswered >= POLICY.failuresToRest || attempt.pauseSeconds) deadline = 0;
      }
    }
  };
  await Promise.all(Array.from({ length: POLICY.parallel }, work));
  return attempts;
}
