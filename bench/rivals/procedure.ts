import { fastify } from 'fastify';
import pg from 'pg';
import { fingerprintOf } from '../../src/engine/idempotency.js';
import { merged } from '../../src/inventory/cart.js';
import type { Line } from '../../src/inventory/records.js';

// One prepared call a request, so no lock is held across a round trip. It locks balances alone, and knows
// nothing of overdue holds, safety stock, kits or locations.
const PROCEDURE = `
CREATE OR REPLACE FUNCTION reserve(_key text, _fingerprint text, _reference text, _skus text[], _quantities bigint[])
RETURNS text LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  _now timestamptz := clock_timestamp();
  _deadline timestamptz := _now + interval '30 minutes';
  _id uuid := lpad(to_hex((extract(epoch FROM _now) * 1000000)::bigint), 14, '0') || right(md5(_key), 18);
  _first record; _balance record; _left bigint; _take bigint; _lines json; _body text;
  _taken_skus text[]; _locations text[]; _lots text[]; _taken bigint[];
BEGIN
  SELECT fingerprint, body INTO _first FROM stockhold.idempotency WHERE client = 'procedure' AND key = _key;
  IF FOUND THEN
    IF _first.fingerprint <> _fingerprint THEN RAISE 'idempotency_key_reused'; END IF;
    RETURN _first.body;
  END IF;

  SELECT json_agg(line) INTO _lines FROM (SELECT unnest(_skus) AS sku, unnest(_quantities) AS quantity) line;
  INSERT INTO stockhold.reservations (id, created_at, expires_at, version, min_shelf_life_days, late, client,
                                      reference, status, skus, lines, metadata)
  VALUES (_id, _now, _deadline, 1, 0, false, 'procedure', _reference, 'held', _skus, _lines, '{}');
  INSERT INTO stockhold.events (id, created_at, type, data)
  VALUES (nextval('rival_event_ids'), _now, 'reservation.held', json_build_object(
    'id', _id, 'reference', _reference, 'status', 'held', 'version', 1, 'expiresAt', _deadline, 'lines', _lines));

  FOR i IN 1 .. cardinality(_skus) LOOP
    _left := _quantities[i];
    FOR _balance IN SELECT location, lot, on_hand - held - committed AS free FROM stockhold.balances
        WHERE sku = _skus[i] AND on_hand > held + committed AND expires_on >= current_date
        ORDER BY expires_on, receipt FOR NO KEY UPDATE LOOP
      _take := least(_left, _balance.free);
      UPDATE stockhold.balances SET held = held + _take
      WHERE sku = _skus[i] AND lot = _balance.lot AND location = _balance.location;
      _taken_skus := _taken_skus || _skus[i];
      _locations := _locations || _balance.location;
      _lots := _lots || _balance.lot;
      _taken := _taken || _take;
      _left := _left - _take;
      EXIT WHEN _left = 0;
    END LOOP;
    IF _left > 0 THEN RAISE 'insufficient_stock'; END IF;
  END LOOP;

  WITH taken AS (
    SELECT unnest(_taken_skus) AS sku, unnest(_locations) AS location, unnest(_lots) AS lot, unnest(_taken) AS quantity
  ), allocated AS (
    INSERT INTO stockhold.allocations (reservation_id, quantity, fulfilled, returned, shortfall, backordered,
                                       open_until, sku, kit, location, lot)
    SELECT _id, quantity, 0, 0, 0, 0, _deadline, sku, '', location, lot FROM taken
  ), moved AS (
    INSERT INTO stockhold.movements (at, on_hand, held, committed, reservation_id, kind, sku, location, lot, client)
    SELECT _now, 0, quantity, 0, _id, 'held', sku, location, lot, 'procedure' FROM taken
  )
  INSERT INTO stockhold.idempotency (created_at, created, client, key, fingerprint, body)
  SELECT _now, false, 'procedure', _key, _fingerprint, json_build_object(
    'id', _id, 'reference', _reference, 'status', 'held', 'version', 1, 'createdAt', _now, 'expiresAt', _deadline,
    'lines', _lines, 'allocations', json_agg(taken))
  FROM taken RETURNING body INTO _body;
  RETURN _body;
END $$`;

const line = {
  type: 'object',
  required: ['sku', 'quantity'],
  properties: { sku: { type: 'string', maxLength: 128 }, quantity: { type: 'integer', minimum: 1 } },
};
const body = {
  type: 'object',
  required: ['lines'],
  properties: { reference: { type: 'string' }, lines: { type: 'array', items: line } },
};

const { DATABASE_URL, POOL_SIZE, STOCKHOLD_ADMIN_KEY } = process.env;
const pool = new pg.Pool({ connectionString: DATABASE_URL, max: Number(POOL_SIZE), idleTimeoutMillis: 0 });
await pool.query(PROCEDURE);

const server = fastify();
server.post<{ Body: { reference?: string; lines: Line[] } }>(
  '/v1/reservations',
  { schema: { body } },
  async (request, reply) => {
    const { authorization, 'idempotency-key': key } = request.headers;
    if (authorization !== `Bearer ${STOCKHOLD_ADMIN_KEY!}`) return reply.code(401).send();
    const demand = merged(request.body.lines);
    // In one order everywhere, so that two carts cannot deadlock.
    const skus = [...demand.keys()].sort();
    const values = [
      key,
      fingerprintOf(request.body),
      request.body.reference,
      skus,
      skus.map((sku) => demand.get(sku)),
    ];
    const { rows } = await pool.query<{ answer: string }>({
      name: 'reserve',
      text: 'SELECT reserve($1, $2, $3, $4, $5) AS answer',
      values,
    });
    return reply.code(201).type('application/json').send(rows[0]!.answer);
  },
);
console.log(`listening on ${await server.listen({ port: 0, host: '127.0.0.1' })}`);
