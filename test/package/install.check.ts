// Run by `npm run test:package`, apart from the other tests, because it downloads every dependency.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Api, ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { eventually } from '../support/service.js';
import { env, pack, root, run } from './shell.js';

const INSTALL_MS = 900_000;
const scratch = mkdtempSync(join(tmpdir(), 'package-'));
// As root, PostgreSQL runs as another user, who must be able to reach its data.
chmodSync(scratch, 0o755);
afterAll(() => rmSync(scratch, { recursive: true, force: true }), INSTALL_MS);

const tarball = () => pack('.', scratch);

/** A repository of the files as they are now, committed or not. */
async function gitUrl() {
  const repository = join(scratch, 'repository');
  const filter = (path: string) => !['.git', 'node_modules', 'dist'].includes(basename(path));
  cpSync(root, repository, { recursive: true, filter });
  await run(repository, 'git', 'init');
  await run(repository, 'git', 'add', '--all');
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  await run(repository, 'git', ...author, 'commit', '--quiet', '--message', 'Snapshot');
  return `git+${pathToFileURL(repository).href}`;
}

const HOST_APP = `
  import { NestFactory } from '@nestjs/core';
  import { StockholdModule, StockholdService, unwrap } from 'stockhold';

  const app = await NestFactory.createApplicationContext(
    StockholdModule.forRoot({ databaseUrl: process.argv[2]! }), { logger: false });
  const stockhold = app.get(StockholdService);
  await unwrap(stockhold.putItem('A'));
  const { refusal } = await stockhold.reserve({ lines: [{ sku: 'A', quantity: 2 }] });
  if (refusal?.code === 'insufficient_stock') console.log(refusal.shortages[0]?.requested);
  await app.close();

  export function neverCalled() {
    // @ts-expect-error: a quantity is a number
    void stockhold.reserve({ lines: [{ sku: 'A', quantity: '2' }] });
    // @ts-expect-error: only some refusals have shortages
    void refusal?.shortages.length;
  }`;

async function install(sourceOf: () => Promise<string>) {
  const project = join(scratch, `from-${sourceOf.name}`);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  await run(project, 'npm', 'install', await sourceOf());
  return project;
}

// Both at once, since an install from git builds the package and takes the longer.
describe.each([
  ['npm pack', install(tarball)],
  ['a git URL', install(gitUrl)],
])('installed from %s', (_name, installing) => {
  let project: string;
  // A failure is reported when its turn comes.
  installing.catch(() => undefined);
  beforeAll(async () => {
    project = await installing;
  }, INSTALL_MS);

  /** Runs `npx stockhold` while `use` does, and then presses Ctrl-C. */
  async function whileRunning(command: string, use: (api: Api) => Promise<void>) {
    const child = spawn('npx', ['--no-install', 'stockhold', command], {
      cwd: project,
      env: { ...env, PORT: '0', STOCKHOLD_DATA_DIR: join(project, 'data') },
      detached: true,
    });
    const closed = once(child, 'close');
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
    try {
      await eventually(() => expect(output).toMatch(/listening on http\S+\n/), 50_000);
      await use(new Api(/listening on (\S+)/.exec(output)[1], /Admin key.*: (\S+)/.exec(output)[1]));
    } finally {
      if (child.exitCode === null) process.kill(-child.pid, 'SIGINT');
      await closed;
    }
  }

  async function expectPages(api: Api) {
    expect(await ok(api.get('/docs/swagger-ui-bundle.js'))).toContain('SwaggerUIBundle');
    const page = await ok(api.get('/', { accept: 'text/html' }));
    const script = await api.get(/<script[^>]* src="\.?([^"]+)"/.exec(page)[1]);
    expect([script.status, script.headers.get('content-type')]).toEqual([
      200,
      expect.stringContaining('javascript'),
    ]);
  }

  test('it holds the product and no benchmark', () => {
    const installed = join(project, 'node_modules/stockhold');
    expect(readdirSync(join(installed, 'dist')).sort()).toEqual(['console', 'migrations', 'packages', 'src']);
  });

  test('serve takes an order and shows the console', () =>
    whileRunning('serve', async (api) => {
      await api.item('A', {}, 1);
      expect(await api.paid({ A: 1 })).toMatchObject({ status: 'confirmed' });
      await expectPages(api);
    }));

  test('demo has a pharmacy and shows the console', () =>
    whileRunning('demo', async (api) => {
      expect((await api.stock('PARA-500')).available).toBeGreaterThan(0);
      await expectPages(api);
    }));

  test('a Nest host and the checkout example compile against its types, and the host runs', async () => {
    writeFileSync(join(project, 'host.ts'), HOST_APP);
    cpSync(join(root, 'examples/checkout'), project, { recursive: true });
    const tsc = join(root, 'node_modules/typescript/bin/tsc');
    const types = ['--typeRoots', join(root, 'node_modules/@types'), '--types', 'node'];
    await run(
      project,
      'node',
      tsc,
      '--strict',
      '--skipLibCheck',
      '--module',
      'nodenext',
      ...types,
      'host.ts',
      'shop.ts',
    );

    expect(await run(project, 'node', 'host.js', (await TestDatabase.create()).url)).toBe('2');
  }, 120_000);
});
