import { isDeepStrictEqual } from 'node:util';
import type { EntityManager } from 'typeorm';
import { appendEvent } from '../../store/events.js';

/** `client` is who made the edit. */
export async function announceEdit(
  transaction: EntityManager,
  type: 'location.changed' | 'client.changed',
  data: { client: string; before: object; after: object } & Record<string, unknown>,
): Promise<void> {
  if (!isDeepStrictEqual(data.before, data.after)) await appendEvent(transaction, { type, data });
}
