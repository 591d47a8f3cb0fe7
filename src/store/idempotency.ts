import type { EntityManager } from 'typeorm';
import { IGNORE, statement } from '../platform/database/statement.js';
import { pack, unpack } from './packed-json.js';

/** A success that is kept, so that a retry gets the same answer. */
export interface Remembered {
  client: string;
  key: string;
  fingerprint: string;
  created: boolean;
  body: string;
}

/** A client gets its number when it first writes. */
export const REGISTER_CLIENTS = statement(
  `INSERT INTO stockhold.clients (name) SELECT new FROM unnest($1::text[]) new
   WHERE NOT EXISTS (SELECT FROM stockhold.clients WHERE name = new) ORDER BY new ON CONFLICT DO NOTHING`,
  IGNORE,
);

export async function registerClient(manager: EntityManager, client: string): Promise<void> {
  await manager.query(REGISTER_CLIENTS.text, [[client]]);
}

const CLIENT_ID = '(SELECT id FROM stockhold.clients WHERE name = $1)';

/** What the key was first answered with. A twin waits here until the first has committed. */
export async function claimKey(
  transaction: EntityManager,
  client: string,
  key: string,
): Promise<Remembered | undefined> {
  await transaction.query('SELECT pg_advisory_xact_lock(hashtext($1), hashtext($2))', [client, key]);
  const [first] = await transaction.query<Remembered[]>(
    `SELECT fingerprint, created, body FROM stockhold.idempotency WHERE client_id = ${CLIENT_ID} AND key = $2`,
    [client, key],
  );
  return first && { ...first, client, key, body: unpack(first.body) };
}

export async function remember(
  transaction: EntityManager,
  { client, key, fingerprint, created, body }: Remembered,
): Promise<void> {
  await transaction.query(
    `INSERT INTO stockhold.idempotency (client_id, key, fingerprint, created, body, created_at)
     VALUES (${CLIENT_ID}, $2, $3, $4, $5, stockhold.clock())`,
    [client, key, fingerprint, created, pack(body)],
  );
}

export const isKeyTaken = (error: unknown): boolean =>
  (error as { constraint?: string }).constraint === 'idempotency_pkey';
