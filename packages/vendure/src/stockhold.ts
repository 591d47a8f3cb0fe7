import { Inject, Injectable } from '@nestjs/common';
import { Logger } from '@vendure/core';
import {
  type Client,
  createClient,
  RefusedError,
  type Result,
  UnknownOutcomeError,
  unwrap,
} from '../../client/src/index.js';
import type { Levels } from './entities.js';
import { OPTIONS, type StockholdOptions } from './options.js';

export const LOG = 'Stockhold';

/** A request that waits for Stockhold keeps one of Vendure's few database connections. */
const PROMPT = { timeoutMs: 2_000, retries: 1 };
const PATIENT = { timeoutMs: 10_000, retries: 0 };
/** Well within the 8 KB that proxies allow a URL. */
const QUERY_BYTES = 4_000;
const FIGURES = 10_000;

/** Something that a person may have to put right. The task waits, and is tried again. */
export class Problem extends Error {}

export const isRefusal = (error: unknown): error is Error =>
  error instanceof RefusedError || error instanceof Problem;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Only successes are remembered, so a key that is in use means that an earlier attempt did the work. */
export async function once<Data>(call: Promise<Result<Data>>): Promise<Data | null> {
  const result = await call;
  return result.refusal?.code === 'idempotency_key_reused' ? null : unwrap(result);
}

@Injectable()
export class Stockhold {
  /** For work in the background. */
  readonly api: Client;
  /** The client that the key belongs to, once Stockhold has answered. */
  client: string | undefined;
  /** Why Stockhold cannot be used. */
  outage: string | null = null;
  private readonly prompt: Client;

  constructor(@Inject(OPTIONS) { url, key }: StockholdOptions) {
    this.api = createClient({ url, key, ...PATIENT });
    this.prompt = createClient({ url, key, ...PROMPT });
  }

  /** For a request that someone waits on. Gives undefined if Stockhold cannot be used, at once if that is known. */
  async promptly<T>(work: (api: Client) => Promise<T>): Promise<T | undefined> {
    if (this.outage !== null) return undefined;
    try {
      return await work(this.prompt);
    } catch (error) {
      if (error instanceof UnknownOutcomeError) this.setOutage(error.message);
      else if (error instanceof RefusedError) Logger.error(error.message, LOG);
      else throw error;
      return undefined;
    }
  }

  async probe(): Promise<boolean> {
    try {
      const { client, scope } = await unwrap(this.prompt.getSession({ retries: 0 }));
      if (scope !== 'shop') throw new Error(`The key has the scope "${scope}", and needs "shop".`);
      this.client = client;
      this.setOutage(null);
    } catch (error) {
      this.setOutage(messageOf(error));
    }
    return this.outage === null;
  }

  private setOutage(reason: string | null): void {
    if (reason === this.outage) return;
    if (reason === null) Logger.info('Stockhold answers again.', LOG);
    else Logger.error(`Checkout is refused until Stockhold can be used. ${reason}`, LOG);
    this.outage = reason;
  }
}

/** By SKU. Unknown ones are left out. */
export async function readLevels(
  api: Client,
  skus: string[],
  location: string[],
): Promise<Map<string, Levels>> {
  const calls: string[][] = [];
  let bytes = Infinity;
  for (const sku of new Set(skus)) {
    if (bytes > QUERY_BYTES || (calls.at(-1)!.length + 1) * location.length > FIGURES) {
      calls.push([]);
      bytes = 0;
    }
    calls.at(-1)!.push(sku);
    bytes += `&sku=${encodeURIComponent(sku)}`.length + 4;
  }
  const pages = await Promise.all(calls.map((sku) => unwrap(api.getLevels({ sku, location }))));
  return new Map(pages.flatMap(({ data }) => data).map((levels) => [levels.sku, levels]));
}
