import { unwrap } from './errors.js';
import { type Methods, ROUTES } from './schema.js';
import type { Call, Listing, Page, Refusal, Result, Send } from './types.js';

/** The method for one operation of the API. It names its arguments and hands them to `send`. */
export function methodOf<Name extends keyof Methods>(name: Name, send: Send): Methods[Name] {
  const route = ROUTES[name];
  return ((...values: unknown[]) => {
    const { query, body, file, ...path } = Object.fromEntries(route.takes.map((it, at) => [it, values[at]]));
    const call = { name, route, path, query, body, file, options: values[route.takes.length] ?? {} } as Call;
    if (call.options.dryRun) call.query = { ...call.query, dryRun: true };
    const refusal = badPath(path);
    const first = refusal ? Promise.resolve({ ok: false as const, refusal }) : send(call);
    return route.gives === 'page' ? listing(first as Promise<Result<Page<unknown>>>, call, send) : first;
  }) as Methods[Name];
}

/** A URL drops or resolves these, so the request would reach another route. */
const NOT_A_SEGMENT = /^\.{0,2}$/;

function badPath(values: Record<string, unknown>): Refusal | null {
  const [path] =
    Object.entries(values).find(([, it]) => typeof it !== 'string' || NOT_A_SEGMENT.test(it)) ?? [];
  if (path === undefined) return null;
  const message = 'must be text other than "", "." and ".."';
  const detail = `${path} ${message}`;
  return { title: 'Bad Request', status: 400, code: 'invalid_request', detail, errors: [{ path, message }] };
}

function listing(first: Promise<Result<Page<unknown>>>, call: Call, send: Send): Listing<Page<unknown>> {
  return Object.assign(first, {
    async *[Symbol.asyncIterator]() {
      let page = await unwrap(first);
      for (;;) {
        yield* page.data;
        const cursor = page.nextCursor;
        if (cursor === null || page.hasMore === false) return;
        page = (await unwrap(send({ ...call, query: { ...call.query, cursor } }))) as Page<unknown>;
      }
    },
  });
}
