import type { Client } from 'pg';
import { WRITE_SETTINGS } from '../../src/platform/database/begin.js';
import { type Service, startService } from '../support/service.js';
import { exportedStatements, sentStatements } from './statements.js';

/** Read whole by design, or by an expression that the check below cannot name. */
const EXEMPT = [
  'locations',
  'locations_pkey',
  'clients',
  'clients_pkey',
  'clients_name_key',
  'items_kits',
  'items_generated',
  'barcodes_pkey',
];

let service: Service;
let statements: string[];
beforeAll(async () => {
  const all = new Set([...(await sentStatements()), ...(await exportedStatements())]);
  statements = [...all].filter((text) => !/^(BEGIN|COMMIT)/.test(text));
  service = await startService();
}, 300_000);
afterAll(() => service?.stop());

const nodesIn = (node) => [node, ...(node.Plans ?? []).flatMap(nodesIn)];

/** The steps of a statement's plan that read or write a table. */
async function stepsOf(client: Client, text: string) {
  const parameters = Math.max(0, ...text.matchAll(/\$(\d+)/g).map((match) => Number(match[1])));
  const values = parameters > 0 ? `(${Array(parameters).fill('NULL')})` : '';
  await client.query(`DEALLOCATE ALL; PREPARE planned AS ${text}`);
  const { rows } = await client.query(`EXPLAIN (FORMAT JSON) EXECUTE planned ${values}`);
  return nodesIn(rows[0]['QUERY PLAN'][0].Plan).filter((node) => node['Relation Name']);
}

/**
 * Plans each statement as the engine would now. A scan is unbounded, so that its cost would grow with its table,
 * if it has no condition on a row's address or on an index's first column.
 */
async function plan(texts: string[]) {
  const client = await service.db.connect();
  const { rows } = await client.query(
    'SELECT indexrelid::regclass::text AS index, pg_get_indexdef(indexrelid, 1, true) AS first FROM pg_index',
  );
  const firstColumn = new Map(rows.map((row) => [row.index.replace('stockhold.', ''), row.first]));
  await client.query(`BEGIN; ${WRITE_SETTINGS}; SET LOCAL idle_in_transaction_session_timeout = 0`);
  await client.query(`SET LOCAL stockhold.items = '{}'`);
  const [unbounded, writes] = [new Map<string, string>(), new Set<string>()];
  for (const text of texts) {
    for (const step of await stepsOf(client, text)) {
      const source = step['Index Name'] ?? step['Relation Name'];
      const bounded = step['TID Cond'] ?? step['Index Cond']?.includes(`(${firstColumn.get(source)} `);
      if (step['Node Type'] === 'ModifyTable') writes.add(`${step.Operation} ${source}`);
      else if (!bounded && !EXEMPT.includes(source)) unbounded.set(source, text.slice(0, 500));
    }
  }
  await client.end();
  return { unbounded: Object.fromEntries(unbounded), writes: [...writes] };
}

test('a plan made while the tables are empty or tiny stays good when they grow', async () => {
  const { unbounded, writes } = await plan(statements);
  expect(unbounded).toEqual({});
  // Otherwise the scripts have missed a kind of write.
  const changing = ['items', 'lots', 'balances', 'reservations', 'allocations'];
  expect(writes).toEqual(
    expect.arrayContaining([
      ...changing.map((table) => `Update ${table}`),
      ...[...changing, 'movements', 'events', 'idempotency'].map((table) => `Insert ${table}`),
    ]),
  );

  await service.db.query('VACUUM ANALYZE');
  expect((await plan(statements)).unbounded).toEqual({});

  await service.api.item('LOT', { tracking: 'lot' });
  await service.api.receive({ sku: 'LOT', lot: 'L1', expiresOn: null, delta: 5 });
  await service.api.hold({ LOT: 1 });
  await service.db.query('VACUUM ANALYZE');
  expect((await plan(statements)).unbounded).toEqual({});
}, 300_000);

test('a write that must search for its rows is caught', async () => {
  const { unbounded } = await plan(['DELETE FROM stockhold.events WHERE type = $1']);
  expect(Object.keys(unbounded)).toHaveLength(1);
});
