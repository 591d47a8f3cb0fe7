import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Answer, type Outcome } from '../../engine/answer.js';
import { once, type Sender } from '../../engine/idempotency.js';
import { Refusal } from '../../refusal.js';
import { Database } from '../../platform/database/database.js';
import { keyIn, type Page, pageOf, type PageQuery } from '../../platform/http/page.js';
import { AddressGuard } from './address-guard.js';
import { countOf, END_REST, PENDING_COUNT, rowsThatAre } from './backlog.js';
import { POLICY } from './policy.js';
import type {
  NewWebhookDto,
  SecretRotationDto,
  WebhookChangesDto,
  WebhookDto,
  WebhookWithSecretDto,
} from './webhooks.dto.js';

const VIEW = `
  SELECT id, url, types, description, enabled, created_at AS "createdAt",
         ${PENDING_COUNT} AS pending, ${countOf(rowsThatAre('dead'))} AS dead, missed,
         last_delivered_at AS "lastDeliveredAt", failing_since AS "failingSince", last_error AS "lastError",
         CASE WHEN previous_secret_until > stockhold.clock() THEN previous_secret_until END AS "previousSecretExpiresAt"
  FROM stockhold.webhooks w WHERE NOT deleted`;

const INSERT = `
  INSERT INTO stockhold.webhooks (url, types, description, enabled, secret, cursor)
  SELECT $1, $2, $3, $4, $5, last_id FROM stockhold.event_counter
  WHERE (SELECT count(*) FROM stockhold.webhooks WHERE NOT deleted) < ${POLICY.endpoints}
  RETURNING id`;

// Fields that $2 leaves out keep their values. The time of a pause does not count as time spent failing.
const EDIT = `(url, types, description, enabled, failures, failing_since, last_error) = (
  SELECT url, types, description, enabled, CASE WHEN resumed THEN 0 ELSE failures END,
         CASE WHEN NOT resumed THEN failing_since END, CASE WHEN NOT resumed THEN last_error END
  FROM json_populate_record(w, $2) edited, LATERAL (SELECT edited.enabled AND NOT w.enabled AS resumed) change),
  ${END_REST}`;

const ROTATE = `secret = $2, previous_secret = CASE WHEN $3::int > 0 THEN secret END,
  previous_secret_until = stockhold.clock() + make_interval(secs => $3)`;

const DELETE = `deleted = true, enabled = false, url = '', secret = '', previous_secret = NULL`;

export const noWebhook = (id: string) => new Refusal('not_found', `No webhook has the id ${id}.`);

const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

const withoutSecret = ({ result }: Answer<object>): string => JSON.stringify({ ...result, secret: null });

/** Whether there is such a webhook. `changes` is a SET clause, whose parameters start at $2. */
export async function updateWebhook(
  manager: EntityManager,
  id: string,
  changes: string,
  ...values: unknown[]
): Promise<boolean> {
  const [, count] = await manager.query<[unknown, number]>(
    `UPDATE stockhold.webhooks w SET ${changes} WHERE id = $1 AND NOT deleted`,
    [id, ...values],
  );
  return count > 0;
}

async function show<View>(manager: EntityManager, id: string, extra = {}): Promise<Outcome<View>> {
  const [webhook] = await manager.query<WebhookDto[]>(`${VIEW} AND id = $1`, [id]);
  return webhook ? new Answer(JSON.stringify({ ...webhook, ...extra })) : noWebhook(id);
}

@Injectable()
export class WebhooksService {
  constructor(
    private readonly database: Database,
    private readonly guard: AddressGuard,
  ) {}

  async create(request: NewWebhookDto, sender: Sender): Promise<Outcome<WebhookWithSecretDto>> {
    const { url, types = null, description = null, enabled = true } = request;
    const refusal = await this.guard.refusalOf(url);
    const insert = async (manager: EntityManager): Promise<Outcome<WebhookWithSecretDto>> => {
      if (refusal) return refusal;
      await manager.query(`SELECT pg_advisory_xact_lock(hashtext('stockhold new webhook'))`);
      const secret = newSecret();
      const [row] = await manager.query<{ id: string }[]>(INSERT, [url, types, description, enabled, secret]);
      if (row) return show(manager, row.id, { secret });
      return new Refusal('quantity_exceeded', `There may be at most ${POLICY.endpoints} webhooks.`);
    };
    return once(this.database.manager, sender, insert, withoutSecret);
  }

  async list({ cursor, limit }: PageQuery): Promise<Page<WebhookDto>> {
    const rows = await this.database.query<WebhookDto[]>(
      `${VIEW} AND ($1::uuid IS NULL OR id > $1) ORDER BY id LIMIT $2`,
      [keyIn(cursor, ['uuid'])?.[0], limit + 1],
    );
    return pageOf(rows, limit, ({ id }) => [id]);
  }

  get(id: string): Promise<Outcome<WebhookDto>> {
    return show(this.database.manager, id);
  }

  async edit(id: string, changes: WebhookChangesDto, sender: Sender): Promise<Outcome<WebhookDto>> {
    const refusal = changes.url === undefined ? null : await this.guard.refusalOf(changes.url);
    return once<WebhookDto>(this.database.manager, sender, async (manager) => {
      if (refusal) return refusal;
      await updateWebhook(manager, id, EDIT, JSON.stringify(changes));
      return show(manager, id);
    });
  }

  rotateSecret(
    id: string,
    { overlapSeconds }: SecretRotationDto,
    sender: Sender,
  ): Promise<Outcome<WebhookWithSecretDto>> {
    const rotate = async (manager: EntityManager) => {
      const secret = newSecret();
      await updateWebhook(manager, id, ROTATE, secret, overlapSeconds);
      return show<WebhookWithSecretDto>(manager, id, { secret });
    };
    return once(this.database.manager, sender, rotate, withoutSecret);
  }

  delete(id: string, sender: Sender): Promise<Outcome<null>> {
    return once<null>(this.database.manager, sender, async (manager) =>
      (await updateWebhook(manager, id, DELETE)) ? new Answer('null') : noWebhook(id),
    );
  }
}
