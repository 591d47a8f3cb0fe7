// ESLint rules that hold the layout of src/, as docs/architecture.md draws it.
import { globSync, readFileSync } from 'node:fs';
import { posix, relative, sep } from 'node:path';
import ts from 'typescript';

/** What each layer may import, besides itself and the shared files. */
const MAY_IMPORT = {
  hosts: ['features', 'engine', 'store', 'inventory', 'platform'],
  features: ['engine', 'store', 'inventory', 'platform'],
  engine: ['store', 'inventory', 'platform'],
  store: ['inventory', 'platform'],
  inventory: [],
  platform: [],
};
const SHARED = ['src/limits.ts', 'src/refusal.ts', 'src/dates.ts'];

const layerOf = (file) => (file === 'src/index.ts' ? 'hosts' : file.split('/')[1]);
const featureOf = (file) => /^src\/features\/[^/]+/.exec(file)?.[0];

/** Imports of types count too: they tie two files together just as much. */
function importsIn(file, text) {
  return ts.preProcessFile(text).importedFiles.map(({ fileName, pos }) => ({
    target: fileName.startsWith('.') ? posix.join(file, '..', fileName).replace(/\.js$/, '.ts') : fileName,
    pos,
  }));
}

let cached = { until: 0 };

/** The targets of each file's imports. An editor keeps the linter running, so they are soon read again. */
function importGraph(cwd) {
  if (cached.cwd !== cwd || cached.until < Date.now()) {
    const files = globSync('src/**/*.ts', { cwd }).map((file) => file.replaceAll(sep, '/'));
    const targetsOf = (file) =>
      importsIn(file, readFileSync(`${cwd}/${file}`, 'utf8')).map((it) => it.target);
    cached = { cwd, graph: new Map(files.map((it) => [it, targetsOf(it)])), until: Date.now() + 10_000 };
  }
  return cached.graph;
}

/** The shortest chain of imports from one node to another, if there is one. */
function chain(from, to, targetsOf) {
  const chains = new Map([[from, [from]]]);
  for (const [node, steps] of chains) {
    if (node === to) return steps;
    for (const next of targetsOf(node)) if (!chains.has(next)) chains.set(next, [...steps, next]);
  }
}

function wrongWay(file, target) {
  if (SHARED.includes(file)) return 'Every layer uses this file, so it imports nothing.';
  if (!target.startsWith('src/') || SHARED.includes(target)) return;
  const [from, to] = [layerOf(file), layerOf(target)];
  if (from !== to && !MAY_IMPORT[from]?.includes(to)) return `${from} may not import ${to}.`;
}

function cycle(file, target, cwd) {
  const graph = importGraph(cwd);
  const files = chain(target, file, (it) => graph.get(it) ?? []);
  if (files) return `A cycle of files: ${[file, ...files].join(' → ')}`;

  const [from, to] = [featureOf(file), featureOf(target)];
  if (!from || !to || from === to) return;
  const usedBy = (feature) =>
    [...graph].flatMap(([it, targets]) =>
      featureOf(it) === feature ? targets.flatMap((t) => featureOf(t) ?? []) : [],
    );
  const features = chain(to, from, usedBy);
  if (features) return `A cycle of features: ${[from, ...features].join(' → ')}`;
}

const ruleOf = (faultOf) => ({
  create: (context) => ({
    Program() {
      const { cwd, filename, sourceCode } = context;
      const file = relative(cwd, filename).replaceAll(sep, '/');
      for (const { target, pos } of importsIn(file, sourceCode.text)) {
        const message = faultOf(file, target, cwd);
        if (message) context.report({ loc: sourceCode.getLocFromIndex(pos), message });
      }
    },
  }),
});

export default { rules: { direction: ruleOf(wrongWay), 'no-cycle': ruleOf(cycle) } };
