import { MAIN_LOCATION } from '../../../inventory/records.js';
import { invalidField, quoted, Refusal } from '../../../refusal.js';
import { LIMITS } from '../../../limits.js';
import { Failure } from '../../../platform/failure.js';
import type { Place } from '../../../store/import-reads.js';
import type { ImportLocationDto, ImportQuery } from '../imports.dto.js';

/** Offered for a name that is not known. */
const OFFERED = 20;

const loosely = (name: string) => name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();

/** Finds the location that a file means: by the user's mapping, its code, or its code or name in any case. */
export class LocationNames {
  private readonly byCode: Map<string, Place>;
  /** Null where two locations answer to one spelling. */
  private readonly bySpelling = new Map<string, Place | null>();
  private readonly mapped = new Map<string, Place>();
  private readonly seen = new Map<string, Place | null>();
  readonly fallback: Place;

  constructor(places: Place[], { location = MAIN_LOCATION, locationMap = [] }: ImportQuery) {
    this.byCode = new Map(places.map((place) => [place.code, place]));
    for (const place of places) {
      for (const spelling of new Set([place.code, place.name ?? place.code].map(loosely))) {
        this.bySpelling.set(spelling, this.bySpelling.has(spelling) ? null : place);
      }
    }
    this.fallback = this.coded(location);
    for (const entry of locationMap) {
      const [, name, code] = /^(.+)=(.+)$/.exec(entry) ?? [];
      if (!name || !code) throw Failure.of(invalidField('locationMap', 'must read "Name in the file=code"'));
      this.mapped.set(loosely(name), this.coded(code.trim()));
    }
  }

  find(name: string): Place | null {
    if (name === '') return this.fallback;
    let place = this.seen.get(name);
    if (place === undefined) {
      place = this.lookUp(name);
      if (this.seen.size < LIMITS.locations) this.seen.set(name, place);
    }
    return place;
  }

  /** Unlike `find`, it leaves no trace in what is understood. */
  peek(name: string): 'fallback' | 'other' | undefined {
    const place = this.lookUp(name);
    if (place) return place === this.fallback ? 'fallback' : 'other';
  }

  codes(): string[] {
    const offered = this.byCode.values().filter((place) => !place.transit);
    return [...new Set([this.fallback, ...offered.take(OFFERED)])].map((place) => place.code);
  }

  understood(): ImportLocationDto[] {
    return Array.from(this.seen, ([name, place]) => ({ name, code: place?.code ?? null }));
  }

  private lookUp(name: string): Place | null {
    const spelling = loosely(name);
    return this.mapped.get(spelling) ?? this.byCode.get(name) ?? this.bySpelling.get(spelling) ?? null;
  }

  private coded(code: string): Place {
    const place = this.byCode.get(code);
    if (place) return place;
    throw Failure.of(
      new Refusal('unknown_location', `No location has the code ${quoted(code)}.`, { location: code }),
    );
  }
}
