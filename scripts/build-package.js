// Builds packages/<name> for `npm pack`. What it imports, other than its peers, is bundled: the tarball installs alone.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePackages, ensureVendure } from './setup/packages.js';
import { root, runStep } from './setup/run.js';

const [name] = process.argv.slice(2);
const folder = join(root, 'packages', name);
const dist = join(folder, 'dist');
const { peerDependencies = {}, exports } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
const hasEsm = 'import' in exports['.'];

ensurePackages({ withDev: true });
if (name === 'vendure') ensureVendure();

const { build } = await import('vite');
await build({
  root: folder,
  configFile: false,
  logLevel: 'warn',
  build: {
    lib: { entry: 'src/index.ts', formats: hasEsm ? ['es', 'cjs'] : ['cjs'], fileName: 'index' },
    minify: false,
    license: { fileName: 'BUNDLED-LICENSES.md' },
    rolldownOptions: { external: [/^node:/, ...Object.keys(peerDependencies)] },
  },
});

const tsc = 'node_modules/@typescript/native/bin/tsc';
runStep(process.execPath, [tsc, '-p', folder, '--emitDeclarationOnly', '--outDir', join(dist, 'types')]);
// One set of types serves both formats, since ESM may import CommonJS and `node16` forbids the reverse.
writeFileSync(join(dist, 'types/package.json'), '{ "type": "commonjs" }\n');
if (hasEsm) writeFileSync(join(dist, 'index.d.ts'), "export * from './types/index.js';\n");
cpSync(join(root, 'LICENSE'), join(dist, 'LICENSE'));
