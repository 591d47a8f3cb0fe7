import { oneCall } from './one-call.js';
import { pool, serveRival } from './rival.js';

// A row a unit, taken with SKIP LOCKED, so that buyers of one item do not wait for each other. Each item has a
// pool of rows, refilled when it is empty; `stock.held` counts the units that have gone into it.
const POOL = 1_000;
/** A large catalogue starts with smaller pools, since full ones would take longer to write than the race to run. */
const FIRST_ROWS = 1_000_000;

// Each refill numbers its rows from 1 again, so that they reuse the index pages of the dead ones.
await pool.query(
  'CREATE TABLE units (n integer NOT NULL, sku text NOT NULL); CREATE INDEX ON units (sku, n)',
);

const TAKE = `
  DELETE FROM units WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM units WHERE sku = _sku ORDER BY n LIMIT _quantity FOR UPDATE SKIP LOCKED));
  GET DIAGNOSTICS _count = ROW_COUNT;
  _quantity := _quantity - _count;
  CONTINUE WHEN _quantity = 0;`;

await serveRival({
  reserve: await oneCall(`
    ${TAKE}
    -- Whoever had this lock before may have refilled the pool.
    PERFORM FROM stock WHERE sku = _sku FOR NO KEY UPDATE;
    ${TAKE}
    SELECT least(${POOL}, on_hand - held - _quantity) INTO _count FROM stock WHERE sku = _sku;
    IF NOT FOUND OR _count < 0 THEN RAISE 'insufficient_stock'; END IF;
    UPDATE stock SET held = held + _quantity + _count WHERE sku = _sku;
    INSERT INTO units SELECT generate_series(1, _count), _sku;`),
  afterStocking: `
    UPDATE stock SET held = least(on_hand, ${POOL}, (SELECT ${FIRST_ROWS} / count(*) FROM stock));
    INSERT INTO units SELECT generate_series(1, held), sku FROM (SELECT * FROM stock ORDER BY sku) sorted;
    ANALYZE units`,
});
