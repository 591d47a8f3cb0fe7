import { mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { Linter } from 'eslint';
import imports from '../../scripts/import-rules.js';

const CONFIG: Linter.Config = {
  files: ['**/*.ts'],
  plugins: { imports },
  rules: { 'imports/direction': 'error', 'imports/no-cycle': 'error' },
};

/** What the rules say of the first file, in a source tree in which each file imports one other. */
function complaints(arrows: string[]) {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'stockhold-lint-'));
  const [[file, text]] = arrows.map((arrow) => {
    const [from, to] = arrow.split(' → ').map((name) => join(folder.path, 'src', name));
    const text = `import './${relative(dirname(from), to)}.js';`;
    mkdirSync(dirname(from), { recursive: true });
    writeFileSync(`${from}.ts`, text);
    return [`${from}.ts`, text];
  });
  return new Linter({ cwd: folder.path }).verify(text, CONFIG, file).map((it) => it.message);
}

test.each([
  [['hosts/a → features/b/b', 'features/b/b → engine/c']],
  [['store/a → platform/b']],
  [['inventory/a → limits']],
  [['features/a/x → features/b/x', 'features/b/x → features/c/x']],
])('%j is allowed', (arrows) => expect(complaints(arrows)).toEqual([]));

test.each([
  [['features/a/a → hosts/b'], 'features may not import hosts'],
  [['store/a → engine/b'], 'store may not import engine'],
  [['inventory/a → platform/b'], 'inventory may not import platform'],
  [['platform/a → inventory/b'], 'platform may not import inventory'],
  [['engine/a → helpers'], 'engine may not import helpers.ts'],
  [['dates → limits'], 'imports nothing'],
  [['engine/a → engine/b', 'engine/b → engine/c', 'engine/c → engine/a'], 'A cycle of files'],
  [['features/a/x → features/b/x', 'features/b/deep/y → features/a/y'], 'A cycle of features'],
])('%j is refused: %s', (arrows, message) =>
  expect(complaints(arrows)).toEqual([expect.stringContaining(message)]),
);
