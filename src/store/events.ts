import type { EntityManager } from 'typeorm';
import type { DomainEvent } from '../inventory/records.js';
import { pack } from './packed-json.js';

/** For a change that does not pass through the engine. Call it last: every batch waits for the counter until the commit. */
export async function appendEvent(transaction: EntityManager, { type, data }: DomainEvent): Promise<void> {
  await transaction.query(
    `WITH counter AS (UPDATE stockhold.event_counter SET last_id = last_id + 1 WHERE singleton RETURNING last_id)
     INSERT INTO stockhold.events (id, created_at, type, body) SELECT last_id, stockhold.clock(), $1, $2 FROM counter`,
    [type, pack(JSON.stringify(data))],
  );
}
