import { fastify, type FastifyInstance } from 'fastify';
import { hash } from 'node:crypto';
import pg from 'pg';

export interface Cart {
  reference?: string;
  lines: { sku: string; quantity: number }[];
}

/** A request to reserve. Its SKUs are distinct and sorted, so that two carts cannot deadlock. */
export interface Order {
  key: string;
  fingerprint: string;
  reference: string | null;
  skus: string[];
  quantities: number[];
}

/** What a team would write for itself: one location, no lots or kits, and only the indexes that it needs. */
const SCHEMA = `
CREATE TABLE stock (
  sku text PRIMARY KEY,
  on_hand integer NOT NULL,
  held integer NOT NULL DEFAULT 0,
  committed integer NOT NULL DEFAULT 0,
  CHECK (held + committed <= on_hand)
) WITH (fillfactor = 50);
CREATE TABLE reservations (
  id bigserial PRIMARY KEY,
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz,
  reference text UNIQUE,
  status text NOT NULL
);
CREATE INDEX ON reservations (expires_at) WHERE status = 'held';
CREATE TABLE allocations (
  reservation_id bigint, quantity integer NOT NULL, sku text, PRIMARY KEY (reservation_id, sku)
);
CREATE TABLE movements (
  id bigserial,
  at timestamptz NOT NULL DEFAULT now(),
  reservation_id bigint NOT NULL,
  quantity integer NOT NULL,
  kind text NOT NULL,
  sku text,
  PRIMARY KEY (sku, id)
);
-- A sequence is faster than Stockhold's counter, though a reader who follows it can miss events.
CREATE TABLE events (
  id bigserial PRIMARY KEY, at timestamptz NOT NULL DEFAULT now(), type text NOT NULL, data json NOT NULL
);
CREATE TABLE idempotency (
  at timestamptz NOT NULL DEFAULT now(), key text PRIMARY KEY, fingerprint text NOT NULL, body text NOT NULL
);
DO $$
BEGIN
  ALTER TABLE idempotency ALTER body SET COMPRESSION lz4;
  ALTER TABLE events ALTER data SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$`;

const LINE = {
  type: 'object',
  required: ['sku', 'quantity'],
  properties: { sku: { type: 'string', maxLength: 128 }, quantity: { type: 'integer', minimum: 1 } },
};
const CART = {
  type: 'object',
  required: ['lines'],
  properties: { reference: { type: 'string' }, lines: { type: 'array', items: LINE } },
};

const { DATABASE_URL, POOL_SIZE, STOCKHOLD_ADMIN_KEY } = process.env;
export const poolOptions = { connectionString: DATABASE_URL, max: Number(POOL_SIZE), idleTimeoutMillis: 0 };
export const pool = new pg.Pool(poolOptions);
await pool.query(SCHEMA);

export const fingerprintOf = (request: unknown): string => hash('sha256', JSON.stringify(request), 'base64');

function orderOf(key: string, cart: Cart): Order {
  const demand = new Map<string, number>();
  for (const { sku, quantity } of cart.lines) demand.set(sku, (demand.get(sku) ?? 0) + quantity);
  const skus = [...demand.keys()].sort();
  const quantities = skus.map((sku) => demand.get(sku)!);
  return { key, fingerprint: fingerprintOf(cart), reference: cart.reference ?? null, skus, quantities };
}

export interface Rival {
  /** Resolves to the answer's JSON. */
  reserve: (order: Order) => Promise<string>;
  /** SQL to run once the stock is in. */
  afterStocking?: string;
  routes?: (server: FastifyInstance) => void;
}

/** Serves a rival behind bare Fastify. */
export async function serveRival({ reserve, afterStocking = '', routes }: Rival): Promise<void> {
  const server = fastify({ bodyLimit: 16 * 2 ** 20 });
  const authorization = `Bearer ${STOCKHOLD_ADMIN_KEY!}`;
  server.addHook('onRequest', (request, reply, done) => {
    if (request.headers.authorization === authorization) done();
    else void reply.code(401).send();
  });
  server.post<{ Body: { lines: object[] } }>('/stock', async ({ body }) => {
    await pool.query(
      'INSERT INTO stock (sku, on_hand) SELECT * FROM json_to_recordset($1) AS line (sku text, delta integer)',
      [JSON.stringify(body.lines)],
    );
    await pool.query(`ANALYZE stock; ${afterStocking}`);
    return {};
  });
  server.post<{ Body: Cart }>('/v1/reservations', { schema: { body: CART } }, async (request, reply) => {
    const answer = await reserve(orderOf(request.headers['idempotency-key'] as string, request.body));
    return reply.code(201).type('application/json').send(answer);
  });
  routes?.(server);
  console.log(`listening on ${await server.listen({ port: 0, host: '127.0.0.1' })}`);
}
