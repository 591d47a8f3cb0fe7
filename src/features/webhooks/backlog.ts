import { passes } from '../events/event-log.js';
import { POLICY } from './policy.js';
import type { DeliveryStatus } from './webhooks.dto.js';

// Pieces of SQL about a webhook `w`, shared by its views, its worker and the metrics.

/** The events `e` that are pending and have no row yet. */
export const UNTRIED = `stockhold.events e WHERE e.id > w.cursor AND ${passes('w.types')}`;

export const rowsThatAre = (status: DeliveryStatus): string =>
  `stockhold.deliveries d WHERE d.webhook_id = w.id AND d.status = '${status}'`;

export const countOf = (rows: string): string =>
  `(SELECT count(*) FROM (SELECT FROM ${rows} LIMIT ${POLICY.countUpTo}) counted)`;

export const PENDING_COUNT = `least(
  ${countOf(rowsThatAre('pending'))} +
    ${countOf(`${UNTRIED} AND e.id <= w.cursor + ${POLICY.countAmong} ORDER BY e.id`)},
  ${POLICY.countUpTo})`;

/** Ends the endpoint's rest. */
export const END_REST = `resume_at = '-infinity', revision = revision + 1`;
