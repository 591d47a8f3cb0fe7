import type { EntityManager } from 'typeorm';
import { readPage } from './lists.js';
import { ATTENTION, isListed, isLiveHold, SHORT_DATED_LOTS, today } from './predicates.js';

const counted = (rows: string): string => `(SELECT count(*) FROM (${rows} LIMIT $1) found)`;

const DATED_STOCK = `
  WITH days AS MATERIALIZED (
    SELECT id, ${today()} AS today FROM stockhold.locations place)
  SELECT b.on_hand, b.expires_on - days.today AS days_left
  FROM stockhold.balances b JOIN days ON days.id = b.location_id
  WHERE b.lot_state IS NOT NULL AND b.expires_on < 'infinity'`;

// Ordered as their indexes are: without that, a limit tempts the planner to scan the whole history.
const COUNTS = `SELECT
  ${counted(`SELECT FROM stockhold.reservations r WHERE ${isLiveHold()} ORDER BY expires_at`)} AS holds,
  ${counted(`SELECT FROM stockhold.clients c, LATERAL (SELECT FROM stockhold.reservations r
    WHERE ${isListed('c.id', `'confirmed'`)} ORDER BY id LIMIT $1) paid`)} AS "toShip",
  ${Object.entries(ATTENTION)
    .map(
      ([name, condition]) =>
        `${counted(`SELECT FROM stockhold.items i WHERE ${condition}`)} AS "${name}Items"`,
    )
    .join()}`;

const units = (when: string): string => `coalesce(sum(on_hand) FILTER (WHERE days_left ${when}), 0)`;

const BY_EXPIRY = `SELECT
  ${units('< 0')} AS expired,
  ${units('BETWEEN 0 AND 30')} AS within30,
  ${units('BETWEEN 31 AND 90')} AS within90,
  ${units('BETWEEN 91 AND 180')} AS within180,
  ${units('BETWEEN 181 AND 365')} AS within365,
  ${units('> 365')} AS later,
  ${counted(SHORT_DATED_LOTS)} AS "shortDatedLots"
  FROM (${DATED_STOCK}) stock`;

type Counts = Record<'holds' | 'toShip' | `${keyof typeof ATTENTION}Items`, number>;
type ByExpiry = Record<'expired' | `within${30 | 90 | 180 | 365}` | 'later' | 'shortDatedLots', number>;

/** Each count stops at `most`. */
export async function readOverview(database: EntityManager, most: number) {
  const [{ shortDatedLots, ...unitsByExpiry }] = await database.query<[ByExpiry]>(BY_EXPIRY, [most]);
  const [counts] = await readPage<Counts>(database, COUNTS, [most]);
  return { counts: { ...counts!, shortDatedLots }, unitsByExpiry };
}
