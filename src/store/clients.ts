import type { EntityManager } from 'typeorm';
import { SYSTEM } from '../inventory/books.js';
import type { Client } from '../inventory/records.js';

export interface NamedClient extends Omit<Client, 'locations'> {
  name: string;
  locations: string[] | null;
}

/** A client has no row until it writes or is given settings. */
const CLIENTS = `
  SELECT name, max_hold_seconds AS "maxHoldSeconds",
    (SELECT json_agg(code ORDER BY code) FROM stockhold.locations WHERE id = ANY (location_ids)) AS locations
  FROM stockhold.clients FULL JOIN (SELECT DISTINCT client AS name FROM stockhold.api_keys) keyed USING (name)
  WHERE name <> '${SYSTEM}'`;

export const findClients = (database: EntityManager, after: string, count: number): Promise<NamedClient[]> =>
  database.query(`${CLIENTS} AND name > $1 ORDER BY name LIMIT $2`, [after, count]);

export async function findClient(database: EntityManager, name: string): Promise<NamedClient | undefined> {
  return (await database.query<NamedClient[]>(`${CLIENTS} AND name = $1`, [name]))[0];
}

export async function saveClient(transaction: EntityManager, client: NamedClient): Promise<void> {
  await transaction.query(
    `INSERT INTO stockhold.clients (name, location_ids, max_hold_seconds)
     VALUES ($1, (SELECT array_agg(id ORDER BY code) FROM stockhold.locations WHERE code = ANY ($2)), $3)
     ON CONFLICT (name) DO UPDATE SET location_ids = excluded.location_ids, max_hold_seconds = excluded.max_hold_seconds`,
    [client.name, client.locations, client.maxHoldSeconds],
  );
}
