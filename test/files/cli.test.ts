import { spawnSync } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TestDatabase } from '../support/database.js';
import { CLI } from '../support/service.js';

let db: TestDatabase;
let folder: string;
beforeAll(async () => {
  db = await TestDatabase.create();
  folder = await mkdtemp(join(tmpdir(), 'stockhold-cli-'));
  await writeFile(join(folder, 'goods.csv'), 'Artikel;Batch;Expiry;Qty\nA;L1;03/04/2040;5\nB;;;2\n');
});
afterAll(() => rm(folder, { recursive: true }));

const stockhold = (line: string, input?: string) =>
  spawnSync(process.execPath, [CLI, ...line.split(' ')], {
    cwd: folder,
    env: { ...process.env, DATABASE_URL: db.url },
    encoding: 'utf8',
    input,
  });

test('a file is refused, checked, imported once and exported, with no server running', async () => {
  const plain = 'import goods.csv --mode add --column Artikel=sku';
  const refused = stockhold(plain);
  expect(refused.status).toBe(1);
  expect(refused.stdout).toMatch(
    /Row 2, Expiry: .*\n +Add one of: --date-format dmy[^]*Row 3, Artikel: .*--create-items\./,
  );

  const settled = `${plain} --date-format=dmy --create-items`;
  const dry = stockhold(`${settled} --dry-run`);
  expect(dry.stdout).toMatch(/"Batch" -> lot[^]*"A" lot "L1", expiring 2040-04-03, at main: 0 -> 5/);
  expect(await db.query('SELECT FROM stockhold.items')).toEqual([]);

  expect(stockhold(`${settled} --key goods`)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('2 of 2 rows applied'),
  });
  expect(JSON.parse(stockhold(`${settled} --key goods --json`).stdout)).toMatchObject({
    status: 'completed',
  });

  const again = 'import - --mode add --skip-invalid --rejected rejected.csv';
  expect(stockhold(again, 'sku,qty\nB,0\nC,1').stdout).toContain('1 of 2 rows applied');
  expect(await readFile(join(folder, 'rejected.csv'), 'utf8')).toMatch(
    /^\uFEFFsku,qty,import_problem\nC,1,.*\n$/,
  );

  expect(stockhold('export stock -o stock.csv').status).toBe(0);
  const exported = await readFile(join(folder, 'stock.csv'), 'utf8');
  expect(exported).toMatch(/^\uFEFFsku,.*\nA,,main,L1,2040-04-03,5,.*\nB,,main,,,2,.*\n$/);
  expect(stockhold('import - --mode set', exported).stdout).toContain('2 unchanged');
  expect(stockhold('export movements --sku B').stdout.trim().split('\n')).toHaveLength(2);
});
