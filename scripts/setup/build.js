import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePackages } from './packages.js';
import { root, runStep, say } from './run.js';

const dist = join(root, 'dist');
const SERVER_DIRS = ['src', 'packages/client/src', 'migrations', 'bench'];

const PARTS = [
  {
    name: 'server',
    inputs: [...SERVER_DIRS, 'tsconfig.json'],
    outputs: SERVER_DIRS,
    compile() {
      runStep(process.execPath, ['node_modules/@typescript/native/bin/tsc']);
      const bin = join(dist, 'src/hosts/cli/main.js');
      if (existsSync(bin)) chmodSync(bin, 0o755);
    },
  },
  {
    name: 'console',
    inputs: ['console', 'packages/client/src'],
    outputs: ['console'],
    compile() {
      const args = ['build', 'console', '--outDir', join(dist, 'console'), '--logLevel', 'warn'];
      runStep(process.execPath, ['node_modules/vite/bin/vite.js', ...args, '--emptyOutDir'], {
        NODE_ENV: 'production',
      });
    },
  },
];

function filesUnder(path) {
  const found = statSync(join(root, path), { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found ? [path] : [];
  return readdirSync(join(root, path))
    .filter((name) => name !== 'node_modules')
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

/** Contents, not times: a checkout or a copy changes times and nothing else. */
function fingerprint(inputs) {
  const hash = createHash('sha256');
  for (const file of [...inputs, 'package-lock.json'].flatMap(filesUnder)) {
    hash.update(`\0${file}\0`).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}

/** Installs the packages and builds each part whose inputs have changed. */
export function ensureBuilt({ withDev = false } = {}) {
  const stale = PARTS.map((part) => ({
    ...part,
    stamp: join(dist, part.outputs[0], '.built-from'),
    current: fingerprint(part.inputs),
  })).filter(({ stamp, current }) => !existsSync(stamp) || readFileSync(stamp, 'utf8') !== current);

  ensurePackages({ withDev: withDev || stale.length > 0 });
  for (const { name, outputs, compile, stamp, current } of stale) {
    say(`Building the ${name}.`);
    for (const output of outputs) rmSync(join(dist, output), { recursive: true, force: true });
    compile();
    writeFileSync(stamp, current);
  }
}
