import { unwrap } from './errors.js';
import { type Methods, ROUTES } from './schema.js';
import { type Call, Transport } from './transport.js';
import type { CallOptions, ClientOptions, Listing, Page, Result, Route } from './types.js';

export type Client = Methods;

/** A client with one method for each operation of the API, named by its OpenAPI id. */
export function createClient(options: ClientOptions): Client {
  const transport = new Transport(options);
  const methods = Object.entries(ROUTES).map(([name, route]) => [
    name,
    (...values: unknown[]) => {
      const call = callOf(route, values);
      return route.gives === 'page' ? listing(transport, call) : send(transport, call);
    },
  ]);
  return Object.fromEntries(methods) as Methods;
}

function callOf(route: Route, values: unknown[]): Call {
  const named = Object.fromEntries(route.takes.map((name, at) => [name, values[at]]));
  const { query, body, file, ...path } = named;
  return {
    route,
    path,
    query,
    body,
    file,
    options: (values[route.takes.length] ?? {}) as CallOptions,
  } as Call;
}

/** A URL drops or resolves these, so the request would reach another route. */
const NOT_A_SEGMENT = /^\.{0,2}$/;

function send(transport: Transport, call: Call): Promise<Result<unknown>> {
  for (const [path, value] of Object.entries(call.path)) {
    if (typeof value === 'string' && !NOT_A_SEGMENT.test(value)) continue;
    const message = 'must be text other than "", "." and ".."';
    const problem = { title: 'Bad Request', status: 400, detail: `${path} ${message}` };
    const refusal = { ...problem, code: 'invalid_request' as const, errors: [{ path, message }] };
    return Promise.resolve({ ok: false, refusal });
  }
  return transport.send(call);
}

function listing(transport: Transport, call: Call): Listing<Page<unknown>> {
  const read = (query?: object) => send(transport, { ...call, query }) as Promise<Result<Page<unknown>>>;
  const first = read(call.query);
  return Object.assign(first, {
    async *[Symbol.asyncIterator]() {
      let cursor: string | undefined;
      let page = await unwrap(first);
      for (;;) {
        yield* page.data;
        // The feed always has a next cursor; at its end, that is the one it was given.
        if (page.nextCursor === null || page.nextCursor === cursor) return;
        cursor = page.nextCursor;
        page = await unwrap(read({ ...call.query, cursor }));
      }
    },
  });
}
