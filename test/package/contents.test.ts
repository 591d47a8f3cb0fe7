import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));

test('stockhold/client loads with the server and its dependencies taken away', () => {
  const bare = mkdtempSync(join(tmpdir(), 'client-'));
  const needed = [
    'package.json',
    'dist/packages/client/src',
    'node_modules/openapi-fetch',
    'node_modules/standardwebhooks',
  ];
  try {
    for (const path of needed) cpSync(join(root, path), join(bare, path), { recursive: true });
    const script = `import('stockhold/client').then((it) => console.log(typeof it.createClient({ url: '' }).reserve))`;
    expect(execFileSync(process.execPath, ['-e', script], { cwd: bare, encoding: 'utf8' })).toBe(
      'function\n',
    );
  } finally {
    rmSync(bare, { recursive: true });
  }
});

test.each(['.', 'packages/vendure'])('the lockfile in %s names no registry, so any will do', (folder) => {
  const { packages } = JSON.parse(readFileSync(join(root, folder, 'package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([]);
});
