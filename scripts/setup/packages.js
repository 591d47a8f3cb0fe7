import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, runStep, say } from './run.js';

const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'));
const isPresent = (path) => existsSync(join(root, path, 'package.json'));

export function hasDevPackages() {
  return Object.keys(readJson('package.json').devDependencies).every((name) =>
    isPresent(join('node_modules', name)),
  );
}

function matchesLockfile(withDev, folder = '.') {
  return Object.entries(readJson(folder, 'package-lock.json').packages)
    .filter(([path, locked]) => path && !locked.optional && !locked.devOptional && (withDev || !locked.dev))
    .map(([path, { version }]) => [join(folder, path), version])
    .every(([path, version]) => isPresent(path) && readJson(path, 'package.json').version === version);
}

// No package needs its install script, and the project's own would start a second build.
const NPM_CI = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--dry-run=false'];

/** The plug-in compiles against Vendure, which is installed beside it and nowhere else. */
export function ensureVendure() {
  const folder = 'packages/vendure';
  if (matchesLockfile(true, folder)) return;
  say(`Installing Vendure in ${folder}.`);
  runStep('npm', [...NPM_CI, '--prefix', folder]);
}

/** A built checkout can serve from `npm ci --omit=dev`; building and testing need the rest. */
export function ensurePackages({ withDev }) {
  const needed = Number(readJson('package.json').engines.node.replace('>=', ''));
  if (parseInt(process.versions.node) < needed) {
    fail(`Stockhold needs Node ${needed} or later; this is ${process.version}.`);
  }
  if (matchesLockfile(withDev) && (!withDev || hasDevPackages())) return;
  say('Installing packages with "npm ci".');
  runStep('npm', NPM_CI);
}
