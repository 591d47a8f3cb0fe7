import { setTimeout as sleep } from 'node:timers/promises';
import {
  type PostgresPoolConfig,
  PostgresConnection,
  PostgresQueueBackend,
  type QueueBaseOptions,
  runMigrations,
} from 'bullmq';
import { RETRY_MS } from './patient-worker.js';

const SCHEMA = 'stockhold_queue';

/** BullMQ's own gives up for good if its first attempt to connect and migrate fails. */
class PersistentConnection extends PostgresConnection {
  private migrated: Promise<void> | undefined;

  override waitUntilReady(): Promise<void> {
    return (this.migrated ??= this.keepTrying());
  }

  private async keepTrying(): Promise<void> {
    while (!this.isClosing) {
      try {
        const client = await this.pool.connect();
        await runMigrations(client, SCHEMA).finally(() => {
          client.release();
        });
        return;
      } catch (error) {
        if (this.listenerCount('error') > 0) this.emit('error', error);
        await sleep(RETRY_MS);
      }
    }
  }
}

export function postgresBackend(
  name: string,
  options: QueueBaseOptions<PostgresPoolConfig>,
): PostgresQueueBackend {
  return new PostgresQueueBackend(
    new PersistentConnection({ ...options.connection, schema: SCHEMA, max: 2 }),
    name,
    options,
  );
}
