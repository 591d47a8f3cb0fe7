import { Injectable } from '@nestjs/common';
import { EXPIRY_NOTICE_DAYS } from '../../inventory/announce.js';
import { Database } from '../../platform/database/database.js';
import { Activity } from './activity.js';
import {
  MOST_COUNTED,
  type OverviewCountsDto,
  type OverviewDto,
  type OverviewQuery,
  type UnitsByExpiryDto,
} from './overview.dto.js';

const counted = (rows: string): string => `(SELECT count(*) FROM (${rows} LIMIT ${MOST_COUNTED}) found)`;

const DATED_STOCK = `
  WITH days AS MATERIALIZED (
    SELECT code, (stockhold.clock() AT TIME ZONE time_zone)::date AS today FROM stockhold.locations)
  SELECT b.sku, b.lot, b.on_hand, b.expires_on - days.today AS days_left
  FROM stockhold.balances b JOIN days ON days.code = b.location
  WHERE b.lot_state IS NOT NULL AND b.expires_on < 'infinity'`;

// Ordered as their indexes are: without that, a limit tempts the planner to scan the whole history.
const COUNTS = `SELECT
  ${counted(`SELECT FROM stockhold.reservations
    WHERE status = 'held' AND expires_at > (SELECT stockhold.clock()) ORDER BY expires_at`)} AS holds,
  ${counted(`SELECT FROM stockhold.reservations
    WHERE status = ANY ('{confirmed}') ORDER BY status, id`)} AS "toShip",
  ${counted(`SELECT FROM stockhold.items WHERE level = 'low'`)} AS "lowItems",
  ${counted(`SELECT FROM stockhold.items WHERE level = 'out'`)} AS "outItems",
  ${counted('SELECT FROM stockhold.items WHERE shortfall + backordered > 0')} AS "shortItems"`;

const units = (when: string): string => `coalesce(sum(on_hand) FILTER (WHERE days_left ${when}), 0)`;

const BY_EXPIRY = `SELECT
  ${units('< 0')} AS expired,
  ${units('BETWEEN 0 AND 30')} AS within30,
  ${units('BETWEEN 31 AND 90')} AS within90,
  ${units('BETWEEN 91 AND 180')} AS within180,
  ${units('BETWEEN 181 AND 365')} AS within365,
  ${units('> 365')} AS later,
  least(count(DISTINCT sku || chr(10) || lot) FILTER (WHERE days_left <= ${EXPIRY_NOTICE_DAYS}),
        ${MOST_COUNTED}) AS "shortDatedLots"
  FROM (${DATED_STOCK}) stock`;

@Injectable()
export class OverviewService {
  constructor(
    private readonly database: Database,
    private readonly activity: Activity,
  ) {}

  async read({ period }: OverviewQuery): Promise<OverviewDto> {
    const [activity, [counts], [{ shortDatedLots, ...unitsByExpiry }]] = await Promise.all([
      this.activity.over(period),
      this.database.query<[Omit<OverviewCountsDto, 'shortDatedLots'>]>(COUNTS),
      this.database.query<[UnitsByExpiryDto & { shortDatedLots: number }]>(BY_EXPIRY),
    ]);
    return { ...activity, counts: { ...counts, shortDatedLots }, unitsByExpiry };
  }
}
