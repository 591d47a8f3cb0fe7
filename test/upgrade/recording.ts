import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { Api, type Response } from '../support/api.js';
import type { TestDatabase } from '../support/database.js';

const DIR = fileURLToPath(new URL('format1', import.meta.url));

export const FILES = {
  /** Written by `stockhold backup`. */
  backup: join(DIR, 'stockhold.backup'),
  /** What else the database held, which only an upgrade in place meets. */
  queue: join(DIR, 'queue.backup'),
  answers: join(DIR, 'answers.json.gz'),
};

export interface Call {
  method: string;
  path: string;
  key: string | null;
  body?: unknown;
  headers?: Record<string, string>;
}

export type Answered = Call & { status: number; answer: any };

export interface Recording {
  /** The database's clock at every read. */
  now: string;
  /** The ids, keys and secrets that the shop's programs would have kept. */
  kept: Record<string, any>;
  reads: Answered[];
  /** Each list's pages, in order. */
  walks: Answered[][];
  replays: Answered[];
}

export const readRecording = (): Recording => JSON.parse(gunzipSync(readFileSync(FILES.answers)).toString());

export const ask = (url: string, { method, path, key, body, headers }: Call): Promise<Response> =>
  new Api(url, key).send(method, path, body, headers);

export async function answered(url: string, call: Call): Promise<Answered> {
  const { status, body } = await ask(url, call);
  return { ...call, status, answer: body };
}

/** Follows a list or the feed to its end. `first` has a query. */
export async function walk(url: string, first: Call): Promise<Answered[]> {
  const pages = [await answered(url, first)];
  for (;;) {
    const { nextCursor, hasMore = Boolean(nextCursor) } = pages.at(-1).answer;
    if (!hasMore) return pages;
    pages.push(
      await answered(url, { ...first, path: `${first.path}&cursor=${encodeURIComponent(nextCursor)}` }),
    );
  }
}

export const defineClock = (db: TestDatabase, value: string) =>
  db.query(
    `CREATE OR REPLACE FUNCTION stockhold.clock() RETURNS timestamptz LANGUAGE sql VOLATILE AS $$SELECT ${value}$$`,
  );

export const stopClock = (db: TestDatabase, instant: string) => defineClock(db, `timestamptz '${instant}'`);
