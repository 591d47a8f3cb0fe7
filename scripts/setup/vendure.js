import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root, runStep, say } from './run.js';

/** A project outside the checkout with Vendure and the plug-in's tarball, as a user would have. Gives its folder. */
export function installShop() {
  const [plugin, shop] = [join(root, 'packages/vendure'), mkdtempSync(join(tmpdir(), 'stockhold-vendure-'))];
  process.on('exit', () => rmSync(shop, { recursive: true, force: true }));
  say('Installing the Vendure plug-in in a shop.');
  runStep('npm', ['pack', plugin, '--silent', '--pack-destination', shop]);
  const [tarball] = readdirSync(shop);

  // Packing has installed Vendure beside the plug-in, and a copy is quicker than a second install.
  const { devDependencies } = JSON.parse(readFileSync(join(plugin, 'package.json'), 'utf8'));
  writeFileSync(join(shop, 'package.json'), JSON.stringify({ dependencies: devDependencies }));
  cpSync(join(plugin, 'node_modules'), join(shop, 'node_modules'), {
    recursive: true,
    verbatimSymlinks: true,
  });
  cpSync(join(root, 'test/vendure/shop'), shop, { recursive: true });
  const quick = ['--prefer-offline', '--ignore-scripts', '--no-audit', '--no-fund'];
  runStep('npm', ['install', '--prefix', shop, ...quick, join(shop, tarball)]);
  return shop;
}
