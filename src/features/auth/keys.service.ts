import { hash, randomBytes, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type EntityManager, IsNull } from 'typeorm';
import { Answer, type Outcome } from '../../engine/answer.js';
import { once, type Sender } from '../../engine/idempotency.js';
import { Refusal } from '../../refusal.js';
import { Database } from '../../platform/database/database.js';
import { ApiKeyEntity } from '../../store/entities.js';
import { registerClient } from '../../store/idempotency.js';
import { keyIn, type Page, pageOf, type PageQuery } from '../../platform/http/page.js';
import type { Identity, Scope } from '../../platform/http/route.js';
import type { CreatedKeyDto, KeyDto, NewKeyDto } from './keys.dto.js';

export const ADMIN: Identity = { client: 'admin', scope: 'admin' };

/** A secret is 256 random bits, so a fast hash is as safe as a slow one. */
export const hashOf = (secret: string): string => hash('sha256', secret);

const viewOf = ({ id, client, scope, hint, createdAt }: ApiKeyEntity): KeyDto => ({
  id,
  client,
  scope: scope as Scope,
  hint,
  createdAt: createdAt.toISOString(),
});

async function insert(manager: EntityManager, { client, scope }: NewKeyDto): Promise<CreatedKeyDto> {
  const secret = `sh_${randomBytes(32).toString('base64url')}`;
  const key = {
    id: randomUUID(),
    client,
    scope,
    hash: hashOf(secret),
    hint: secret.slice(-4),
    createdAt: new Date(),
    revokedAt: null,
  };
  await manager.insert(ApiKeyEntity, key);
  // An admin may then load orders for it before it has sent anything.
  await registerClient(manager, client);
  return { ...viewOf(key), secret };
}

/** The lock keeps two admins from revoking each other's keys at once. */
async function isLastAdmin(manager: EntityManager, id: string): Promise<boolean> {
  const admins = await manager.find(ApiKeyEntity, {
    where: { scope: 'admin', revokedAt: IsNull() },
    order: { id: 'ASC' },
    lock: { mode: 'for_no_key_update' },
  });
  return admins.length === 1 && admins[0]!.id === id.toLowerCase();
}

@Injectable()
export class KeysService {
  constructor(private readonly database: Database) {}

  create(request: NewKeyDto, sender: Sender): Promise<Outcome<CreatedKeyDto>> {
    return once<CreatedKeyDto>(
      this.database.manager,
      sender,
      async (manager) => new Answer(JSON.stringify(await insert(manager, request))),
      (answer) => JSON.stringify({ ...answer.result, secret: null }),
    );
  }

  /** The secret of a new admin key if there has never been a key, for exactly one of the processes that ask. */
  createFirst(): Promise<string | null> {
    return this.database.transaction('READ COMMITTED', async (manager) => {
      await manager.query(`SELECT pg_advisory_xact_lock(hashtext('stockhold first key'))`);
      return (await manager.exists(ApiKeyEntity)) ? null : (await insert(manager, ADMIN)).secret;
    });
  }

  /** By client, and a client's oldest first. */
  async list({ cursor, limit }: PageQuery): Promise<Page<KeyDto>> {
    const after = keyIn(cursor, ['uuid']);
    const order = 'lower(k.client), k.created_at, k.id';
    const query = this.database.manager.createQueryBuilder(ApiKeyEntity, 'k').where({ revokedAt: IsNull() });
    if (after)
      query.andWhere(`(${order}) > (SELECT ${order} FROM stockhold.api_keys k WHERE k.id = :id)`, {
        id: after[0],
      });
    const keys = await query
      .orderBy(`(${order})`)
      .limit(limit + 1)
      .getMany();
    return pageOf(keys.map(viewOf), limit, (key) => [key.id]);
  }

  /** `spareLast` refuses to revoke the only admin key, after which nobody could make another over HTTP. */
  revoke(id: string, sender: Sender, spareLast = false): Promise<Outcome<null>> {
    return once<null>(this.database.manager, sender, async (manager) => {
      if (spareLast && (await isLastAdmin(manager, id)))
        return new Refusal('invalid_state', 'This is the last admin key. Make another before you revoke it.');
      const { affected } = await manager.update(
        ApiKeyEntity,
        { id },
        { revokedAt: () => 'coalesce(revoked_at, stockhold.clock())' },
      );
      return affected ? new Answer('null') : new Refusal('not_found', `No key has the id ${id}.`);
    });
  }

  async identify(secret: string): Promise<Identity | null> {
    const key = await this.database.manager.findOneBy(ApiKeyEntity, {
      hash: hashOf(secret),
      revokedAt: IsNull(),
    });
    return key && { client: key.client, scope: key.scope as Scope };
  }
}
