import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'bullmq';

export const RETRY_MS = 1_000;

/**
 * BullMQ pauses only after a refused connection. After any other error, such as a server that is still
 * starting or is out of memory, it would ask for the next job again at once, thousands of times a second.
 */
export class PatientWorker<Data> extends Worker<Data> {
  protected override async moveToActive(token: string, name?: string) {
    try {
      return await super.moveToActive(token, name);
    } catch (error) {
      if (!this.closing) await sleep(RETRY_MS);
      throw error;
    }
  }
}
