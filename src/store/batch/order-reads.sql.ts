// The SQL of the reads about a customer's or an order's past. `u` is the question.

import { LIMITS } from '../../limits.js';
import { allocationsOf, isLiveHold, lotOf } from '../predicates.js';
import { instantFrom, msOf } from './rows.js';

const KEPT = ['quantity', 'fulfilled', 'shortfall', 'backordered']
  .map((it) => `coalesce(a.${it}, 0)`)
  .join(' + ');
const UNITS = `SELECT sum(${KEPT} - coalesce(a.returned, 0)) FROM ${allocationsOf('u.item')}`;

/** A kit has no allocations of its own, and has come back when all its components have. */
const KITS = `
  SELECT (line ->> 1)::bigint - (line ->> 2)::bigint - (
    SELECT min(div((SELECT coalesce(sum(a.returned), 0) FROM ${allocationsOf('(part ->> 0)::int')} WHERE a.kit_id + 0 = u.item),
                   (part ->> 1)::numeric))
    FROM json_array_elements(line -> 4) part)
  FROM json_array_elements(r.lines) line WHERE (line ->> 0)::int = u.item AND line -> 4 IS NOT NULL`;

/** A live hold counts however old it is, and none is older than the longest that a hold may last. */
export const bought = (now: string): string => `
  SELECT json_build_array(r.id, coalesce((${UNITS}), 0) + coalesce((${KITS}), 0))
  FROM (SELECT * FROM stockhold.reservations
        WHERE customer = u.customer
          AND bought_at > least(${instantFrom('u.since')}, ${now} - interval '${LIMITS.holdSeconds} seconds') OFFSET 0) r
  WHERE u.item = ANY (r.item_ids)
    AND (${isLiveHold(now)} OR (r.status IN ('confirmed', 'fulfilled') AND r.bought_at > ${instantFrom('u.since')}))`;

/** Two runs of movements that were written at the same moment may overlap. */
export const SHIPMENTS = `
  SELECT json_build_array(item_id, location_id, ${lotOf('found', 'l.code')}, ${msOf('at')}, -on_hand) FROM (
    SELECT DISTINCT m.* FROM stockhold.movements head, LATERAL (
      SELECT * FROM stockhold.movements WHERE location_id = head.location_id AND id BETWEEN head.id AND head.run_end OFFSET 0) m
    WHERE head.reservation_id = u.id::uuid AND head.run_end IS NOT NULL AND m.reservation_id = head.reservation_id
      AND m.kind IN ('fulfilled', 'unfulfilled')) found
  ORDER BY id`;
