import { pool, type Rival } from './rival.js';

/**
 * One prepared call a request, so no lock is held across a round trip. `take` is the PL/pgSQL that takes
 * `_quantity` units of `_sku`. It runs after every other write, so that its locks are held briefly.
 */
export async function oneCall(take: string): Promise<Rival['reserve']> {
  await pool.query(`
    CREATE FUNCTION reserve(_key text, _fingerprint text, _reference text, _skus text[], _quantities integer[])
    RETURNS text LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
    DECLARE
      _deadline timestamptz := now() + interval '30 minutes';
      _first record; _body text; _sku text; _quantity integer; _count integer;
    BEGIN
      SELECT fingerprint, body INTO _first FROM idempotency WHERE key = _key;
      IF FOUND THEN
        IF _first.fingerprint <> _fingerprint THEN RAISE 'idempotency_key_reused'; END IF;
        RETURN _first.body;
      END IF;

      WITH made AS (
        INSERT INTO reservations (expires_at, reference, status) VALUES (_deadline, _reference, 'held') RETURNING id
      ), line AS (
        SELECT unnest(_skus) AS sku, unnest(_quantities) AS quantity
      ), allocated AS (
        INSERT INTO allocations (reservation_id, sku, quantity) SELECT id, sku, quantity FROM made, line
      ), moved AS (
        INSERT INTO movements (reservation_id, kind, sku, quantity) SELECT id, 'held', sku, quantity FROM made, line
      ), event AS (
        INSERT INTO events (type, data)
        SELECT 'reservation.held', json_build_object('id', id, 'reference', _reference, 'status', 'held',
                                                     'expiresAt', _deadline, 'lines', (SELECT json_agg(line) FROM line))
        FROM made RETURNING data
      )
      INSERT INTO idempotency (key, fingerprint, body) SELECT _key, _fingerprint, data FROM event
      RETURNING body INTO _body;

      FOR i IN 1 .. cardinality(_skus) LOOP
        _sku := _skus[i];
        _quantity := _quantities[i];
        ${take}
      END LOOP;
      RETURN _body;
    END $$`);

  return async ({ key, fingerprint, reference, skus, quantities }) => {
    const { rows } = await pool.query<{ answer: string }>({
      name: 'reserve',
      text: 'SELECT reserve($1, $2, $3, $4, $5) AS answer',
      values: [key, fingerprint, reference, skus, quantities],
    });
    return rows[0]!.answer;
  };
}
