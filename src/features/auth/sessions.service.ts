import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Config } from '../../platform/config.js';
import { Database } from '../../platform/database/database.js';
import type { Identity } from '../../platform/http/route.js';
import { ADMIN, hashOf } from './keys.service.js';

/** A long shift. */
export const SESSION_SECONDS = 12 * 3600;

const OPEN = `
  WITH pruned AS (DELETE FROM stockhold.sessions WHERE expires_at < (SELECT stockhold.clock()))
  INSERT INTO stockhold.sessions (hash, key_id, expires_at)
  VALUES ($1, (SELECT id FROM stockhold.api_keys WHERE hash = $2),
          stockhold.clock() + interval '${SESSION_SECONDS} seconds')`;

const FIND = `
  SELECT k.client, k.scope, k.id AS "keyId"
  FROM stockhold.sessions s LEFT JOIN stockhold.api_keys k ON k.id = s.key_id
  WHERE ((s.hash = $1 AND k.id IS NOT NULL AND k.revoked_at IS NULL) OR s.hash = $2)
    AND s.expires_at > stockhold.clock()`;

type SignedIn = Identity & { keyId?: string };

/** Browsers that are signed in. Nothing is cached, so a session ends in every process at once. */
@Injectable()
export class SessionsService {
  private readonly adminKey: string | undefined;

  constructor(
    private readonly database: Database,
    { adminKey }: Config,
  ) {
    this.adminKey = adminKey;
  }

  /** `secret` is a key that has been checked. Returns the session's token. */
  async open(secret: string): Promise<string> {
    const token = randomBytes(32).toString('base64url');
    const [plain, bound] = this.hashesOf(token);
    const keyHash = hashOf(secret);
    const isAdminKey = this.adminKey !== undefined && keyHash === hashOf(this.adminKey);
    await this.database.query(OPEN, isAdminKey ? [bound, null] : [plain, keyHash]);
    return token;
  }

  async identify(token: string): Promise<SignedIn | null> {
    const [row] = await this.database.query<(SignedIn | { client: null })[]>(FIND, this.hashesOf(token));
    if (!row) return null;
    return row.client === null ? ADMIN : row;
  }

  async close(token: string): Promise<void> {
    await this.database.query('DELETE FROM stockhold.sessions WHERE hash IN ($1, $2)', this.hashesOf(token));
  }

  /** The admin key has no row to revoke, so its sessions are stored under a hash that changes with it. */
  private hashesOf(token: string): [plain: string, bound: string | null] {
    return [hashOf(token), this.adminKey === undefined ? null : hashOf(`admin ${token} ${this.adminKey}`)];
  }
}
