import type { components } from './schema.js';

/** Every request and answer by name, such as `Schemas['Reservation']`. */
export type Schemas = components['schemas'];
export type Reservation = Schemas['Reservation'];
export type Problem = Schemas['Problem'];

type Having<Field extends keyof Problem> = Required<Pick<Problem, Field>>;

/** What a problem always has when it has this code. */
interface Facts {
  invalid_request: Having<'errors'>;
  insufficient_stock: Having<'shortages'>;
  reference_in_use: Having<'reservationId'>;
  stale_version: Having<'version'>;
  stale_count: Having<'onHand'>;
  item_leased: Having<'owner'>;
  invalid_file: Having<'problems'>;
}

/** These leave the outcome unknown, so they are thrown. */
type FailureCode = 'overloaded' | 'unavailable' | 'internal_error';
export type RefusalCode = Exclude<Problem['code'], FailureCode>;

/** A definite "no". Testing `code` narrows it. */
export type Refusal<Code extends RefusalCode = RefusalCode> = Code extends keyof Facts
  ? Problem & { code: Code } & Facts[Code]
  : Problem & { code: Code };

export type Result<Data> =
  | { ok: true; data: Data; replayed: boolean; refusal?: undefined }
  | { ok: false; refusal: Refusal; data?: undefined };

export interface Page<Entry> {
  data: Entry[];
  nextCursor: string | null;
  /** Only of the feed, which always has a next cursor. */
  hasMore?: boolean;
}

/** Await it for one page, or loop over it with `for await` for the entries of all pages. */
export type Listing<Of extends Page<unknown>> = Promise<Result<Of>> & AsyncIterable<Of['data'][number]>;

/** Not a stream, which could not be sent again. Node's `fs.openAsBlob` gives a Blob without reading the file. */
export type Upload = Blob | Uint8Array | string;

export interface Patience {
  /** Further attempts after a network error, a timeout or a busy server. 5 unless given. */
  retries?: number;
  /** For each attempt. Unless given, 90 s, and no limit for a file. */
  timeoutMs?: number;
}

export interface CallOptions extends Patience {
  /** Made for you unless given. Give your own to make a repeat safe across calls and restarts. */
  idempotencyKey?: string;
  leaseToken?: string;
  /** Change nothing, and add a `preview` to the answer. A call that has no dry run is refused. */
  dryRun?: boolean;
  /** Stops the call and its retries. A write that was already sent may still take effect. */
  signal?: AbortSignal;
}

export interface ClientOptions extends Patience {
  /** Where the service is. Empty in a page that the service itself serves. */
  url: string;
  /** Left out where a cookie signs the browser in. */
  key?: string;
  headers?: Record<string, string>;
  fetch?: (request: Request) => Promise<Response>;
}

export interface Route {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  path: string;
  /** The method's arguments, in order: parameters of the path, `body` or `file`, and `query`. */
  takes: string[];
  gives?: 'page' | 'file';
}

export interface Call {
  name: string;
  route: Route;
  path: Record<string, unknown>;
  query?: object;
  body?: object;
  file?: Upload;
  options: CallOptions;
}

/** Carries a call to the service: over HTTP, or within the process. */
export type Send = (call: Call) => Promise<Result<unknown>>;
