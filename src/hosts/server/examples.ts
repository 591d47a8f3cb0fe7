import type { Dto } from '../../platform/validation/fields.js';
import { type Schema, schemaOf } from '../../platform/validation/schema.js';

// What "Try it out" sends from /docs. Left to itself it would fill every optional field with nonsense.

/** The page replaces it with a new key at each try. */
export const EXAMPLE_KEY = 'new-at-each-try';

const LINES = [{ sku: 'MUG', quantity: 1 }];

/** By a field's name. An id has none, since only an earlier answer can give one. */
const VALUES: Partial<Record<string, unknown>> = {
  sku: 'MUG',
  lines: LINES,
  lot: 'L1',
  code: 'main',
  location: 'main',
  client: 'web-shop',
  name: 'web-shop',
  batch: 'B1',
  ttlSeconds: 3600,
  expiresOn: '2099-12-31',
  expectedOn: '2099-12-31',
};

/** By an operation's id, for the parameters and bodies that the required fields alone do not make useful. */
const REQUESTS: Partial<Record<string, { parameters?: Record<string, unknown>; body?: unknown }>> = {
  createItem: { body: { name: 'Plate' } },
  putItem: { body: { name: 'Mug' } },
  adjustStock: { body: { reason: 'received', lines: [{ sku: 'MUG', delta: 10 }] } },
  transferStock: { body: { from: 'main', to: 'quarantine', lines: LINES } },
  editLot: { body: { note: 'Checked' } },
  renameItem: { body: { to: 'MUG-WHITE' } },
  renameLot: { body: { to: 'L2' } },
  exportTrace: { parameters: { lot: 'L1' } },
  scan: { parameters: { code: 'MUG' } },
  createImport: { parameters: { mode: 'add' }, body: 'sku,quantity\nMUG,5\n' },
  createWebhook: { body: { url: 'https://example.com/stockhold', enabled: false } },
};

const valueOf = (name: string, schema: Schema): unknown =>
  VALUES[name] ?? (schema.enum as unknown[] | undefined)?.[0];

/** One that is not required, and so comes with no schema, has an example only if it is given above. */
export function parameterExample(operation: string, name: string, schema: Schema | null): unknown {
  const given = REQUESTS[operation]?.parameters?.[name];
  if (!schema) return given;
  const value = given ?? valueOf(name, schema);
  return schema.type === 'array' ? [value] : value;
}

export function bodyExample(operation: string, body?: Dto): unknown {
  const { required = [], properties = {} } = body ? schemaOf(body) : {};
  return (
    REQUESTS[operation]?.body ??
    Object.fromEntries(required.map((name) => [name, valueOf(name, properties[name]!)]))
  );
}

/** Runs in the browser, from its source text, so it can name nothing outside itself. */
export function withNewKey(request: { headers: Record<string, string> }): object {
  if (request.headers['Idempotency-Key'] === 'new-at-each-try')
    request.headers['Idempotency-Key'] = crypto.getRandomValues(new Uint32Array(4)).join('-');
  return request;
}
