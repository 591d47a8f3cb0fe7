import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Answer, type Outcome } from '../../engine/answer.js';
import { Engine } from '../../engine/engine.js';
import { once } from '../../engine/idempotency.js';
import { REVIEW_LOCATIONS } from '../expiry/location-review.js';
import { previewOf } from '../../inventory/preview.js';
import { transitLocation } from '../../inventory/books.js';
import { MAIN_LOCATION, QUARANTINE_LOCATION } from '../../inventory/records.js';
import { invalidField, Refusal } from '../../refusal.js';
import { LIMITS } from '../../limits.js';
import { Database } from '../../platform/database/database.js';
import { knownZone } from '../../platform/database/time-zones.js';
import {
  addLocation,
  changeLocation,
  findLocations,
  isTransit,
  lockLocations,
  markForReview,
} from '../../store/locations.js';
import { countOrdersAt } from '../../store/unsettled.js';
import { keyIn, type Page, pageOf, type PageQuery } from '../../platform/http/page.js';
import type { Caller } from '../../platform/http/route.js';
import { Sweeps } from '../../platform/queue/sweeps.js';
import { announceEdit } from './announce-edit.js';
import { effectsOfEdit } from './location-preview.js';
import type { EditedLocationDto, LocationDto, LocationEditDto } from './locations.dto.js';

const NEW_PRIORITY = 100;
const AFFECT_STOCK = ['sellable', 'onlyWhenNamed', 'timeZone'] as const;

@Injectable()
export class LocationsService {
  constructor(
    private readonly database: Database,
    private readonly sweeps: Sweeps,
    private readonly engine: Engine,
  ) {}

  /**
   * A location may hold more items than one transaction should lock. So its row changes first, which
   * every later command obeys, and its items then pass through the engine in steps. A crash leaves
   * the location marked, and the scheduled review finishes the job.
   */
  async put(code: string, edit: LocationEditDto, caller: Caller): Promise<Outcome<EditedLocationDto>> {
    if (caller.dryRun) return this.preview(code, edit, caller);
    const outcome = await once(this.database.manager, caller, (manager) => save(manager, code, edit, caller));
    if (outcome instanceof Refusal) return outcome;
    if (outcome.result.remaining) this.sweeps.schedule(REVIEW_LOCATIONS);
    else await this.sweeps.run(REVIEW_LOCATIONS);
    return outcome;
  }

  async list({ cursor, limit }: PageQuery): Promise<Page<LocationDto>> {
    const after = keyIn(cursor, ['name'])?.[0] ?? '';
    const locations = await findLocations(this.database.manager, after, limit + 1);
    return pageOf(locations, limit, (location) => [location.code]);
  }

  private async preview(
    code: string,
    edit: LocationEditDto,
    caller: Caller,
  ): Promise<Outcome<EditedLocationDto>> {
    const { manager } = this.database;
    const change = await changeOf(manager, await findLocations(manager, ''), code, edit, caller);
    if (change instanceof Refusal) return change;
    const effects = affectsStock(change)
      ? await effectsOfEdit(this.engine, manager, change.after)
      : { notices: [], complete: true };
    return new Answer(JSON.stringify({ ...change.after, preview: previewOf(effects) }));
  }
}

interface Change {
  before: LocationDto | undefined;
  after: LocationDto;
}

const affectsStock = ({ before, after }: Change): boolean =>
  before !== undefined && AFFECT_STOCK.some((field) => before[field] !== after[field]);

async function save(
  manager: EntityManager,
  code: string,
  edit: LocationEditDto,
  caller: Caller,
): Promise<Outcome<EditedLocationDto>> {
  const change = await changeOf(manager, await lockLocations(manager), code, edit, caller);
  if (change instanceof Refusal) return change;
  const { before, after } = change;
  await (before ? changeLocation : addLocation)(manager, after);
  if (affectsStock(change)) await markForReview(manager, [code]);
  if (before) await announceEdit(manager, 'location.changed', { code, client: caller.client, before, after });
  const orders = before && !after.sellable ? await countOrdersAt(manager, code) : 0;
  const remaining = orders > LIMITS.ordersSettled ? orders : undefined;
  return new Answer(JSON.stringify({ ...after, remaining }), !before);
}

async function changeOf(
  manager: EntityManager,
  all: LocationDto[],
  code: string,
  edit: LocationEditDto,
  { scope }: Caller,
): Promise<Change | Refusal> {
  if (code === QUARANTINE_LOCATION && edit.sellable) {
    return invalidField('sellable', 'must stay false for quarantine, where returned tracked goods go');
  }
  const timeZone = edit.timeZone && (await knownZone(manager, edit.timeZone));
  if (edit.timeZone && !timeZone)
    return invalidField('timeZone', 'must be an IANA time zone such as Europe/London, or UTC');

  const before = all.find((location) => location.code === code);
  if (!before && (await isTransit(manager, code))) return transitLocation(code);
  if (!before && all.length >= LIMITS.locations) {
    return new Refusal('quantity_exceeded', `There may be at most ${LIMITS.locations} locations.`);
  }
  const main = all.find((location) => location.code === MAIN_LOCATION)!;
  const base: LocationDto = before ?? {
    code,
    name: null,
    timeZone: main.timeZone,
    priority: NEW_PRIORITY,
    sellable: true,
    onlyWhenNamed: false,
  };
  const location: LocationDto = Object.assign({}, base, edit, { timeZone: timeZone ?? base.timeZone });
  if (scope === 'shop' && before && !isDeepStrictEqual(location, { ...before, name: location.name }))
    return new Refusal(
      'forbidden',
      'A shop key may create a location and change its name, but nothing else of it.',
    );
  return { before, after: location };
}
