import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ADMIN_KEY } from '../support/api.js';
import { type Service, startService } from '../support/service.js';
import { pack, root, run } from './shell.js';

const project = mkdtempSync(join(tmpdir(), 'client-'));
let service: Service;

beforeAll(async () => {
  writeFileSync(join(project, 'package.json'), '{ "jest": {} }');
  await run(project, 'npm', 'install', '--offline', await pack('packages/client', project));
  service = await startService();
  await service.api.item('A');
});

afterAll(async () => {
  await service.stop();
  rmSync(project, { recursive: true });
});

test('@stockhold/client installs as one package of under 1 MB', async () => {
  expect(readdirSync(join(project, 'node_modules')).sort()).toEqual(['.package-lock.json', '@stockhold']);
  expect(parseInt(await run(project, 'du', '-sk', 'node_modules'))).toBeLessThan(1000);
});

test("it compiles under TypeScript's node16 resolution, and runs as ESM and as CommonJS", async () => {
  const program = `
    import { createClient, WebhookVerificationError } from '@stockhold/client';

    const stockhold = createClient({ url: '${service.api.url}', key: '${ADMIN_KEY}' });
    void stockhold.reserve({ lines: [{ sku: 'A', quantity: 2 }] }).then(({ refusal }) => {
      if (refusal?.code === 'insufficient_stock') console.log(refusal.shortages[0]?.requested);
    });

    export function neverCalled(error: unknown) {
      // @ts-expect-error: a quantity is a number
      void stockhold.reserve({ lines: [{ sku: 'A', quantity: '2' }] });
      return error instanceof WebhookVerificationError && error.message;
    }`;
  const sources = ['shop.mts', 'shop.cts'];
  for (const file of sources) writeFileSync(join(project, file), program);
  const tsc = join(root, 'node_modules/@typescript/native/bin/tsc');
  await run(project, 'node', tsc, '--strict', '--module', 'node16', '--target', 'es2022', ...sources);

  expect([await run(project, 'node', 'shop.mjs'), await run(project, 'node', 'shop.cjs')]).toEqual([
    '2',
    '2',
  ]);
});

test("it loads in Jest's default mode", async () => {
  writeFileSync(
    join(project, 'loads.test.js'),
    `test('loads', () => expect(require('@stockhold/client').createClient).toBeInstanceOf(Function));`,
  );
  const report = await run(project, 'node', join(root, 'node_modules/jest/bin/jest.js'), '--json');
  expect(JSON.parse(report).numPassedTests).toBe(1);
});
