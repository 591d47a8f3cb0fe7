import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Answer, type Outcome } from '../../engine/answer.js';
import { Engine } from '../../engine/engine.js';
import { once, type Sender } from '../../engine/idempotency.js';
import { onceInSteps } from '../../engine/once-in-steps.js';
import { unknownLocation } from '../../inventory/books.js';
import { expireEarly } from '../../inventory/commands/expire.js';
import { Database } from '../../platform/database/database.js';
import { keyIn, type Page, pageOf, type PageQuery } from '../../platform/http/page.js';
import { Sweeps } from '../../platform/queue/sweeps.js';
import { quoted, Refusal } from '../../refusal.js';
import { findClient, findClients, saveClient } from '../../store/clients.js';
import { holdsOfClient } from '../../store/holds.js';
import { lockLocations, markForReview } from '../../store/locations.js';
import { REVIEW_LOCATIONS } from '../expiry/location-review.js';
import { announceEdit } from './announce-edit.js';
import type { ClientDto, ClientEditDto, ExpiredHoldsDto } from './clients.dto.js';

@Injectable()
export class ClientsService {
  constructor(
    private readonly database: Database,
    private readonly engine: Engine,
    private readonly sweeps: Sweeps,
  ) {}

  /** The locations that it gains may cover its waiting orders, so their stock is reviewed as after an edit of theirs. */
  async put(name: string, edit: ClientEditDto, sender: Sender): Promise<Outcome<ClientDto>> {
    const outcome = await once(this.database.manager, sender, (manager) => save(manager, name, edit, sender));
    if (outcome instanceof Answer) await this.sweeps.run(REVIEW_LOCATIONS);
    return outcome;
  }

  async list({ cursor, limit }: PageQuery): Promise<Page<ClientDto>> {
    const after = keyIn(cursor, ['name'])?.[0] ?? '';
    return pageOf(await findClients(this.database.manager, after, limit + 1), limit, (it) => [it.name]);
  }

  /** Each step commits by itself, so a call that is cut short has ended some, and another ends the rest. */
  expireHolds(name: string, sender: Sender): Promise<Outcome<ExpiredHoldsDto>> {
    const { manager } = this.database;
    return onceInSteps<ExpiredHoldsDto>(manager, sender, async () => {
      if (!(await findClient(manager, name)))
        return new Refusal('not_found', `No client has the name ${quoted(name)}.`);
      let expired = 0;
      for await (const ids of holdsOfClient(manager, name)) {
        const outcomes = await Promise.all(
          ids.map((id) => this.engine.run(expireEarly(id), { client: sender.client })),
        );
        expired += outcomes.filter((it) => it instanceof Answer && it.result).length;
      }
      return new Answer(JSON.stringify({ expired }));
    });
  }
}

async function save(
  manager: EntityManager,
  name: string,
  edit: ClientEditDto,
  { client }: Sender,
): Promise<Outcome<ClientDto>> {
  const codes = (await lockLocations(manager)).map((location) => location.code);
  const unknown = edit.locations?.find((code) => !codes.includes(code));
  if (unknown !== undefined) return unknownLocation(unknown);

  const before = (await findClient(manager, name)) ?? { name, locations: null, maxHoldSeconds: null };
  await saveClient(manager, Object.assign({}, before, edit));
  const after = (await findClient(manager, name))!;
  const had = new Set(before.locations ?? codes);
  await markForReview(manager, [...new Set(after.locations ?? codes).difference(had)]);
  await announceEdit(manager, 'client.changed', { name, client, before, after });
  return new Answer(JSON.stringify(after));
}
