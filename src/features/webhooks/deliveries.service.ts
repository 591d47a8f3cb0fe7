import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Answer, type Outcome } from '../../engine/answer.js';
import { once, type Sender } from '../../engine/idempotency.js';
import { Refusal } from '../../refusal.js';
import { Database } from '../../platform/database/database.js';
import { keyIn, type Page, pageOf } from '../../platform/http/page.js';
import { UNTRIED, END_REST } from './backlog.js';
import {
  type DeliveriesQuery,
  DELIVERY_STATUSES,
  type DeliveryCountDto,
  type DeliveryDto,
} from './webhooks.dto.js';
import { noWebhook, updateWebhook } from './webhooks.service.js';

// $1: the webhook; $2: statuses; $3, $4: the range of event ids; $5: how many. Newest first.
const LIST = `
  SELECT w.id || '_' || e.id AS id, w.id AS "webhookId", e.id::text AS "eventId", e.type, e.created_at AS "createdAt",
         d.status, d.attempts, d.last_attempt_at AS "lastAttemptAt",
         CASE WHEN d.status = 'pending' AND w.enabled
              THEN greatest(d.next_attempt_at, w.resume_at) END AS "nextAttemptAt",
         d.last_status AS "lastStatus", d.last_error AS "lastError"
  FROM stockhold.webhooks w, LATERAL (
    SELECT rows.* FROM unnest($2::text[]) wanted, LATERAL (
      SELECT event_id, status, attempts, last_attempt_at, next_attempt_at, last_status, last_error
      FROM stockhold.deliveries WHERE webhook_id = w.id AND status = wanted AND event_id BETWEEN $3 AND $4
      ORDER BY event_id DESC LIMIT $5) rows
    UNION ALL (
      SELECT e.id, 'pending', 0, NULL, e.created_at, NULL, NULL
      FROM ${UNTRIED} AND 'pending' = ANY ($2) AND e.id BETWEEN $3 AND $4 ORDER BY e.id DESC LIMIT $5)
    ORDER BY event_id DESC LIMIT $5) d
  JOIN stockhold.events e ON e.id = d.event_id
  WHERE w.id = $1 AND NOT w.deleted
  ORDER BY e.id DESC`;

const RETRY = `status = 'pending', since = statement.now, next_attempt_at = statement.now, finished_at = NULL`;
const DISCARD = `status = 'discarded', finished_at = statement.now`;

const update = (changes: string, which: string): string => `
  UPDATE stockhold.deliveries SET ${changes} FROM (SELECT stockhold.clock() AS now) statement
  WHERE webhook_id = $1 AND ${which}`;

const MAKE_PENDING_DUE = update(
  'next_attempt_at = statement.now',
  `status = 'pending' AND next_attempt_at > statement.now`,
);

async function exists(manager: EntityManager, id: string): Promise<boolean> {
  const rows = await manager.query<unknown[]>(
    'SELECT FROM stockhold.webhooks WHERE id = $1 AND NOT deleted',
    [id],
  );
  return rows.length > 0;
}

@Injectable()
export class DeliveriesService {
  constructor(private readonly database: Database) {}

  async list(
    webhookId: string,
    { status, cursor, limit }: DeliveriesQuery,
  ): Promise<Page<DeliveryDto> | Refusal> {
    const before = Number(keyIn(cursor, ['number'])?.[0] ?? Number.MAX_SAFE_INTEGER);
    if (!(await exists(this.database.manager, webhookId))) return noWebhook(webhookId);
    const statuses = status ? [status] : DELIVERY_STATUSES;
    const rows = await this.database.query<DeliveryDto[]>(LIST, [
      webhookId,
      statuses,
      0,
      before - 1,
      limit + 1,
    ]);
    return pageOf(rows, limit, ({ eventId }) => [eventId]);
  }

  /** Whatever its status, it is due at once and has its days of retries again. */
  retry(id: string, sender: Sender): Promise<Outcome<DeliveryDto>> {
    const [webhookId, eventId] = id.split('_') as [string, string];
    return once<DeliveryDto>(this.database.manager, sender, async (manager) => {
      // The webhook's row before the delivery's, as its worker takes them.
      await updateWebhook(manager, webhookId, END_REST);
      await manager.query(update(RETRY, 'event_id = $2'), [webhookId, eventId]);
      const [delivery] = await manager.query<DeliveryDto[]>(LIST, [
        webhookId,
        ['pending'],
        eventId,
        eventId,
        1,
      ]);
      return delivery
        ? new Answer(JSON.stringify(delivery))
        : new Refusal('not_found', `No delivery has the id ${id}.`);
    });
  }

  /** The endpoint has been mended, so pending deliveries need not sit out their waits either. */
  retryDead(webhookId: string, sender: Sender): Promise<Outcome<DeliveryCountDto>> {
    return this.changeDead(webhookId, RETRY, sender, MAKE_PENDING_DUE);
  }

  discardDead(webhookId: string, sender: Sender): Promise<Outcome<DeliveryCountDto>> {
    return this.changeDead(webhookId, DISCARD, sender);
  }

  private changeDead(
    webhookId: string,
    changes: string,
    sender: Sender,
    first?: string,
  ): Promise<Outcome<DeliveryCountDto>> {
    return once<DeliveryCountDto>(this.database.manager, sender, async (manager) => {
      if (!(await updateWebhook(manager, webhookId, END_REST))) return noWebhook(webhookId);
      if (first) await manager.query(first, [webhookId]);
      const [, count] = await manager.query<[unknown, number]>(update(changes, `status = 'dead'`), [
        webhookId,
      ]);
      return new Answer(JSON.stringify({ count }));
    });
  }
}
