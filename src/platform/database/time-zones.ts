import type { EntityManager } from 'typeorm';
import { Failure } from '../failure.js';

// A zone may have several names, and Node and PostgreSQL need not know the same ones: Node says Asia/Calcutta,
// which Debian 13's PostgreSQL has only as Asia/Kolkata.

/** PostgreSQL would read a bare abbreviation such as CET as having no summer time. */
const isPlace = (name: string): boolean => name.includes('/') || name.toUpperCase() === 'UTC';

function inZone(name: string): Temporal.ZonedDateTime | undefined {
  try {
    return new Temporal.ZonedDateTime(0n, name);
  } catch {
    return undefined;
  }
}

async function serverZones(manager: EntityManager): Promise<string[]> {
  const rows = await manager.query<{ name: string }[]>('SELECT name FROM pg_timezone_names ORDER BY name');
  return rows.map(({ name }) => name).filter(isPlace);
}

function sharedName(zone: string, known: string[]): string | undefined {
  const wanted = inZone(zone.replace(/^posix\//, ''));
  if (!wanted) return undefined;
  return known.includes(wanted.timeZoneId)
    ? wanted.timeZoneId
    : known.find((name) => inZone(name)?.equals(wanted));
}

/** A name for the zone that both Node and PostgreSQL know: the one given, where that will do. */
export async function knownZone(manager: EntityManager, zone: string): Promise<string | undefined> {
  return isPlace(zone) ? sharedName(zone, await serverZones(manager)) : undefined;
}

/** Gives the built-in locations of a new database their zone, which is this process's unless one is named. */
export async function setFirstZone(manager: EntityManager, named?: string): Promise<void> {
  const zone = named ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const known = zone && (await knownZone(manager, zone));
  if (!known) {
    throw new Error(
      `The first start needs the shop's time zone, since lots expire at its midnight. ` +
        `Set ${named ? 'timeZone' : 'TZ'} to a name such as Pacific/Auckland, or to UTC.`,
    );
  }
  await manager.query('UPDATE stockhold.locations SET time_zone = $1', [known]);
}

// Reading all the server's zones takes a tenth of a second, so it is done only when one in use fails.
const NOTE_UNKNOWN = `
  DO $$ BEGIN
    PERFORM now() AT TIME ZONE time_zone FROM stockhold.locations;
  EXCEPTION WHEN invalid_parameter_value THEN
    PERFORM set_config('stockhold.unknown_zone', 'yes', true);
  END $$`;

/** Renames each zone that this server lacks, as after a restore or a failover, to one of its other names. Needs a transaction. */
export async function mendZones(manager: EntityManager, report: (text: string) => void): Promise<void> {
  await manager.query(NOTE_UNKNOWN);
  const places = await manager.query<{ code: string; zone: string }[]>(
    `SELECT code, time_zone AS zone FROM stockhold.locations
     WHERE current_setting('stockhold.unknown_zone', true) = 'yes' ORDER BY code`,
  );
  if (places.length === 0) return;
  const known = await serverZones(manager);
  for (const [zone, sharing] of Map.groupBy(places, (place) => place.zone)) {
    if (known.includes(zone)) continue;
    const name = sharedName(zone, known);
    if (!name) {
      throw new Failure(
        'unavailable',
        `PostgreSQL knows no name for ${zone}, the time zone of location ${sharing[0]!.code}. Update the server's ` +
          `tzdata, or run: UPDATE stockhold.locations SET time_zone = '<another>' WHERE time_zone = '${zone}'`,
      );
    }
    await manager.query('UPDATE stockhold.locations SET time_zone = $2 WHERE time_zone = $1', [zone, name]);
    report(`PostgreSQL knows the time zone ${zone} as ${name}, so locations now have that name.`);
  }
}
