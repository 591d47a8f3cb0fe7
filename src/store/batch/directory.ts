import type { Client, Location } from '../../inventory/records.js';
import { nearAmong } from '../../inventory/shelves.js';
import { today } from '../predicates.js';
import { dayOf } from './rows.js';

export type DirectoryRow = [
  version: string,
  locations: [
    id: number,
    code: string,
    sellable: boolean,
    onlyWhenNamed: boolean,
    transit: boolean,
    today: number,
  ][],
  clients: [id: number, name: string, locationIds: number[] | null, maxHoldSeconds: number | null][],
];

/** Every time zone's midnight falls on a quarter of an hour. */
const VERSION = `concat(revision, ' ', floor(date_part('epoch', now) / 900))`;

/** SQL: a `DirectoryRow` as of `now`, or null if `known` is still its version. */
export const directoryUnless = (known: string): string => `(
  SELECT json_build_array(${VERSION},
    (SELECT json_agg(json_build_array(id, code, sellable, only_when_named, transit, ${dayOf(today('now'))}) ORDER BY priority, code)
     FROM stockhold.locations place),
    (SELECT json_agg(json_build_array(id, name, location_ids, max_hold_seconds)) FROM stockhold.clients))
  FROM stockhold.directory WHERE singleton AND ${VERSION} <> ${known})`;

/** All locations and clients. They seldom change, so batches share one copy, and each checks its version. */
export class Directory {
  static readonly NONE = new Directory(['', [], []]);

  readonly version: string;
  /** In order of priority. */
  readonly locations = new Map<string, Location>();
  readonly locationsById = new Map<number, Location>();
  /** Those whose balances are in a batch's first read. Null: all. */
  readonly near: Location[] | null;
  readonly clients = new Map<string, Client>();
  readonly clientIds = new Map<string, number>();
  readonly clientNames = new Map<number, string>();

  constructor([version, locations, clients]: DirectoryRow) {
    this.version = version;
    for (const [rank, [id, code, sellable, onlyWhenNamed, transit, today]] of locations.entries()) {
      const location = { id, code, rank, sellable, onlyWhenNamed, transit, today };
      this.locations.set(code, location);
      this.locationsById.set(id, location);
    }
    this.near = nearAmong([...this.locations.values()]);
    for (const [id, name, locationIds, maxHoldSeconds] of clients) {
      const codes = locationIds?.map((location) => this.locationsById.get(location)!.code) ?? null;
      this.clients.set(name, { locations: codes && new Set(codes), maxHoldSeconds });
      this.clientIds.set(name, id);
      this.clientNames.set(id, name);
    }
  }
}
