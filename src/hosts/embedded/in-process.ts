import { AttemptFailure, withRetries } from '../../../packages/client/src/retries.js';
import type { Call, Refusal as Refused, Result, Send } from '../../../packages/client/src/types.js';
import { Answer } from '../../engine/answer.js';
import { Refusal } from '../../refusal.js';
import { asFailure, Failure } from '../../platform/failure.js';
import { checksOf } from '../server/checks.js';
import { problemOf } from '../../features/problem.js';
import type { Caller } from '../../platform/http/route.js';

export interface Dtos<Params, Query, Body> {
  params?: new () => Params & object;
  query?: new () => Query & object;
  body?: new () => Body & object;
  previews?: true;
}

export type Handler<Params, Query, Body> = (request: {
  params: Params;
  query: Query;
  body: Body;
  caller: Caller;
}) => Promise<unknown>;

/** Carries calls to `handle` through the checks of the HTTP route, so that both accept and replay alike. */
export function inProcess<Params, Query, Body>(
  client: string,
  dtos: Dtos<Params, Query, Body>,
  handle: Handler<Params, Query, Body>,
): Send {
  let check: ReturnType<typeof checksOf> | undefined;

  async function attempt({ name, route, options }: Call, json: string, key?: string) {
    check ??= checksOf(
      { id: name, summary: '', scopes: ['admin'], leased: true, ...dtos },
      route.method !== 'get',
    );
    const request = {
      ...(JSON.parse(json) as { params: Params; query: Query; body: Body }),
      headers: { 'idempotency-key': key, 'lease-token': options.leaseToken },
      caller: { client, scope: 'admin' } as Caller,
    };
    let outcome: unknown;
    try {
      outcome = check(request) ?? (await handle(request));
    } catch (error) {
      outcome = asFailure(error);
      if (!outcome) throw failedBy(error as Error, null);
    }
    return resultOf(outcome);
  }

  return async (call) => {
    // The checks normalise text and fill in defaults in place, so they get a copy of the host's objects.
    const json = JSON.stringify({ params: call.path, query: call.query ?? {}, body: call.body });
    return withRetries(call, {}, (key, signal) => {
      const { promise: abandoned, reject } = Promise.withResolvers<never>();
      const abandon = () => reject(failedBy(signal.reason as Error, 0));
      signal.addEventListener('abort', abandon);
      return Promise.race([attempt(call, json, key), abandoned]).finally(() =>
        signal.removeEventListener('abort', abandon),
      );
    });
  };
}

const failedBy = (cause: Error, retryAfterMs: number | null) =>
  new AttemptFailure(cause.message, cause, retryAfterMs);

function resultOf(outcome: unknown): Result<unknown> {
  if (outcome instanceof Answer) return { ok: true, data: outcome.result, replayed: outcome.replayed };
  if (!(outcome instanceof Refusal || outcome instanceof Failure)) {
    // Rows hold instants as dates; callers get them as text, as they would over HTTP.
    return { ok: true, data: JSON.parse(JSON.stringify(outcome)), replayed: false };
  }
  const problem = problemOf(outcome);
  if (problem.status >= 500) throw failedBy(outcome as Failure, problem.status === 503 ? 0 : null);
  return { ok: false, refusal: problem as Refused };
}
