import { WRITE_SETTINGS } from '../../src/platform/database/begin.js';
import { LOCK_ITEMS } from '../../src/engine/sql/items.js';
import { READS } from '../../src/engine/sql/reads.js';
import { READ_SNAPSHOT } from '../../src/engine/sql/snapshot.js';
import { type Service, startService } from '../support/service.js';

const STATEMENTS = [
  LOCK_ITEMS,
  ...Object.values(READ_SNAPSHOT),
  ...Object.values(READS).map((it) => it.statement),
];

/** Read whole by design, or by an expression that the check below cannot name. */
const EXEMPT = ['locations', 'locations_pkey', 'items_kits', 'items_generated', 'items_gtin'];

let service: Service;
beforeAll(async () => (service = await startService()));
afterAll(() => service.stop());

const scansIn = (node) => [...(node['Relation Name'] ? [node] : []), ...(node.Plans ?? []).flatMap(scansIn)];

/** The scans whose cost would grow with their table: those with no condition on an index's first column. */
async function unboundedScans() {
  const client = await service.db.connect();
  const { rows } = await client.query(
    'SELECT indexrelid::regclass::text AS index, pg_get_indexdef(indexrelid, 1, true) AS first FROM pg_index',
  );
  const firstColumn = new Map(rows.map((row) => [row.index.replace('stockhold.', ''), row.first]));
  await client.query(`BEGIN; ${WRITE_SETTINGS}`);
  const unbounded = [];
  for (const { name, text } of STATEMENTS) {
    const parameters = Math.max(...[...text.matchAll(/\$(\d+)/g)].map((match) => Number(match[1])));
    await client.query(`PREPARE "${name}" AS ${text}`);
    const plan = await client.query(
      `EXPLAIN (FORMAT JSON) EXECUTE "${name}" (${Array(parameters).fill('NULL')})`,
    );
    for (const scan of scansIn(plan.rows[0]['QUERY PLAN'][0].Plan)) {
      const source = scan['Index Name'] ?? scan['Relation Name'];
      if (!EXEMPT.includes(source) && !scan['Index Cond']?.includes(`(${firstColumn.get(source)} `))
        unbounded.push(source);
    }
  }
  await client.end();
  return unbounded;
}

test('a plan made while the tables are empty or tiny stays good when they grow', async () => {
  expect(await unboundedScans()).toEqual([]);
  await service.db.query('VACUUM ANALYZE');
  expect(await unboundedScans()).toEqual([]);

  await service.api.item('LOT', { tracking: 'lot' });
  await service.api.receive({ sku: 'LOT', lot: 'L1', expiresOn: null, delta: 5 });
  await service.api.hold({ LOT: 1 });
  await service.db.query('VACUUM ANALYZE');
  expect(await unboundedScans()).toEqual([]);
});
