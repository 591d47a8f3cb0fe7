import { type EntityManager, In, MoreThan } from 'typeorm';
import { EXPIRY_NOTICE_DAYS } from '../inventory/announce.js';
import { MAIN_LOCATION } from '../inventory/records.js';
import { LocationEntity } from './entities.js';
import { dayOf } from '../dates.js';
import { readPage } from './lists.js';
import { CLOCK, lotOf, today } from './predicates.js';

export type LocationSettings = Omit<LocationEntity, 'id' | 'transit' | 'reviewedOn' | 'revision'>;

const settingsOf = ({ id, transit, reviewedOn, revision, ...settings }: LocationEntity): LocationSettings =>
  settings;

export async function findLocations(
  database: EntityManager,
  after: string,
  count?: number,
): Promise<LocationSettings[]> {
  const found = await database.find(LocationEntity, {
    where: { code: MoreThan(after), transit: false },
    order: { code: 'ASC' },
    take: count,
  });
  return found.map(settingsOf);
}

export const isTransit = (database: EntityManager, code: string): Promise<boolean> =>
  database.existsBy(LocationEntity, { code, transit: true });

/** All of them, which nobody else may edit until the transaction ends. */
export async function lockLocations(transaction: EntityManager): Promise<LocationSettings[]> {
  await transaction.query(`SELECT pg_advisory_xact_lock(hashtext('stockhold locations'))`);
  return findLocations(transaction, '');
}

export async function addLocation(transaction: EntityManager, settings: LocationSettings): Promise<void> {
  const id = () => '(SELECT max(id) + 1 FROM stockhold.locations)';
  await transaction.insert(LocationEntity, { ...settings, id, transit: false });
}

export async function changeLocation(transaction: EntityManager, settings: LocationSettings): Promise<void> {
  await transaction.update(LocationEntity, { code: settings.code }, settings);
  // What is on its way has no time zone of its own.
  if (settings.code === MAIN_LOCATION)
    await transaction.update(LocationEntity, { transit: true }, { timeZone: settings.timeZone });
}

/** Their stock is due to pass through the engine. */
export async function markForReview(transaction: EntityManager, codes: string[]): Promise<void> {
  const due = { reviewedOn: null, revision: () => 'revision + 1' };
  await transaction.update(LocationEntity, { code: In(codes) }, due);
}

export async function todayIn(database: EntityManager, timeZone: string): Promise<number> {
  const [{ day }] = await database.query<[{ day: string }]>(
    `SELECT (${CLOCK} AT TIME ZONE $1::text)::date AS day`,
    [timeZone],
  );
  return dayOf(day);
}

const CLAIMED = `
  SELECT i.sku, ${lotOf('b', 'code')} AS lot, b.held + b.committed + i.shortfall + i.backordered AS units
  FROM stockhold.balances b JOIN stockhold.items i ON i.id = b.item_id
  WHERE b.location_id = (SELECT id FROM stockhold.locations WHERE code = $1)
    AND b.on_hand > 0 AND b.held + b.committed + i.shortfall + i.backordered > 0
  ORDER BY b.item_id, b.held + b.committed = 0, b.expires_on, b.lot_number LIMIT $2`;

/** The stock at a location that orders have or wait for, with the units of theirs that may change. */
export const findClaimedAt = (
  database: EntityManager,
  code: string,
  count: number,
): Promise<{ sku: string; lot: string | null; units: number }[]> => database.query(CLAIMED, [code, count]);

const DUE = `
  SELECT id, revision, today, reviewed_on FROM stockhold.locations place, LATERAL (SELECT ${today()} AS today) local
  WHERE reviewed_on IS DISTINCT FROM today`;

// After an edit, all the stock that is there. On a new day, the lots near enough to a date that matters.
// Joined to the locations, the balances would be read whole and sorted for each step.
const AFFECTED = `
  SELECT i.sku, ${lotOf('b', 'code')} AS lot, ARRAY[b.item_id, b.lot_number, b.location_id] AS key
  FROM stockhold.balances b,
  LATERAL (SELECT ($1::jsonb #>> ARRAY[b.location_id::text, 'today'])::date AS today,
                  ($1::jsonb #>> ARRAY[b.location_id::text, 'reviewed_on'])::date AS reviewed_on) due,
  LATERAL (SELECT sku, min_shelf_life_days FROM stockhold.items WHERE id = b.item_id OFFSET 0) i
  WHERE (b.item_id, b.lot_number, b.location_id) > ($2, $3, $4) AND b.on_hand > 0 AND due.today IS NOT NULL
    AND (due.reviewed_on IS NULL OR (b.expires_on < 'infinity' AND b.expires_on >= due.reviewed_on))
    AND (due.reviewed_on IS NULL OR b.expires_on <= due.today + ${EXPIRY_NOTICE_DAYS} + i.min_shelf_life_days)
  ORDER BY b.item_id, b.lot_number, b.location_id LIMIT $5`;

// A location edited meanwhile stays due.
const DONE = `
  UPDATE stockhold.locations l SET reviewed_on = due.today
  FROM json_to_recordset($1) AS due (id smallint, revision integer, today date)
  WHERE l.id = due.id AND l.revision = due.revision`;

/** The stock that a new day or an edit of its location may affect, a step at a time. Reaching the end marks them reviewed. */
export async function* stockToReview(
  database: EntityManager,
  step: number,
): AsyncGenerator<{ sku: string; lot: string | null }[], void> {
  const locations = await database.query<{ id: number }[]>(DUE);
  if (locations.length === 0) return;
  const byId = JSON.stringify(Object.fromEntries(locations.map((it) => [it.id, it])));
  for (let after = [0, 0, 0]; ;) {
    const balances = await readPage<{ sku: string; lot: string | null; key: number[] }>(database, AFFECTED, [
      byId,
      ...after,
      step,
    ]);
    if (balances.length === 0) break;
    yield balances;
    after = balances.at(-1)!.key;
  }
  await database.transaction(async (transaction) => {
    // Every change of a location also changes the directory's row, so two at once could deadlock.
    await lockLocations(transaction);
    await transaction.query(DONE, [JSON.stringify(locations)]);
  });
}
