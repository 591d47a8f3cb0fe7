import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { fail, importBuilt, runStep, say } from './run.js';

function onPath(...names) {
  const dirs = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => dirs.map((dir) => join(dir, name))).find((file) => existsSync(file));
}

export const postgres = {
  name: 'PostgreSQL 14 or later',
  apt: 'postgresql',
  brew: ['postgresql@18'],
  async find() {
    const { findInstallations, newestServer } = await importBuilt('src/hosts/cluster/binaries.js');
    if (!process.env.POSTGRES_BIN_DIR) return findInstallations('postgres').at(-1);
    // Installing would not mend a wrong POSTGRES_BIN_DIR; the product's own message says what does.
    try {
      return newestServer();
    } catch (error) {
      fail(error.message);
    }
  },
};

export const redis = {
  name: 'Redis',
  apt: 'redis-server',
  brew: ['redis'],
  find: () => onPath('redis-server'),
};

export const pgbouncer = {
  name: 'PgBouncer',
  apt: 'pgbouncer',
  brew: ['pgbouncer'],
  // Debian puts it where only root's PATH looks.
  find: () => onPath('pgbouncer') ?? ['/usr/sbin/pgbouncer'].find((file) => existsSync(file)),
};

export const etcd = {
  name: 'etcd',
  apt: 'etcd-server',
  brew: ['etcd'],
  find: () => onPath('etcd'),
};

export const patroni = {
  name: 'Patroni',
  apt: ['patroni', 'python3-etcd'],
  brew: ['patroni'],
  find: () => onPath('patroni'),
};

export const openssl = {
  name: 'OpenSSL',
  apt: 'openssl',
  brew: ['openssl'],
  find: () => onPath('openssl'),
};

export const [curl, jq] = ['curl', 'jq'].map((name) => ({
  name,
  apt: name,
  brew: [name],
  find: () => onPath(name),
}));

export const chromium = {
  name: 'Chromium',
  apt: 'chromium',
  brew: ['--cask', 'google-chrome'],
  find: () =>
    process.env.CHROMIUM_PATH ||
    onPath('chromium', 'chromium-browser', 'google-chrome') ||
    ['Chromium', 'Google Chrome']
      .map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`)
      .find((file) => existsSync(file)),
};

export const firefox = {
  name: 'Firefox',
  apt: 'firefox-esr',
  brew: ['--cask', 'firefox'],
  find: () =>
    onPath('firefox-esr', 'firefox') ??
    ['/Applications/Firefox.app/Contents/MacOS/firefox'].find((file) => existsSync(file)),
};

export const pdftotext = {
  name: 'pdftotext',
  apt: 'poppler-utils',
  brew: ['poppler'],
  find: () => onPath('pdftotext'),
};

const isRoot = () => process.getuid() === 0;

function installCommands(programs) {
  if (onPath('apt-get')) {
    const sudo = isRoot() ? [] : ['sudo'];
    const install = [
      'apt-get',
      'install',
      '-y',
      '--no-install-recommends',
      ...programs.flatMap(({ apt }) => apt),
    ];
    return [
      [...sudo, 'apt-get', 'update'],
      [...sudo, 'env', 'DEBIAN_FRONTEND=noninteractive', ...install],
    ];
  }
  return onPath('brew') ? programs.map(({ brew }) => ['brew', 'install', ...brew]) : [];
}

/** With nobody to ask, only root goes ahead, as in a container or on a build machine. */
async function agreed() {
  if (!process.stdin.isTTY) return isRoot();
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question('Go ahead? [Y/n] ').catch(() => 'no');
  terminal.close();
  return /^(y|yes)?$/i.test(answer.trim());
}

async function missingOf(programs) {
  const found = await Promise.all(programs.map((program) => program.find()));
  return programs.filter((_, index) => !found[index]);
}

const namesOf = (programs) => programs.map(({ name }) => name).join(', ');

/** Installs whichever of the programs are missing. The server must have been built. */
export async function ensurePrograms(...programs) {
  const missing = await missingOf(programs);
  if (missing.length === 0) return;

  const commands = installCommands(missing);
  if (commands.length === 0) {
    fail(`Missing: ${namesOf(missing)}. Install with your system's package manager, then try again.`);
  }
  say(`Missing: ${namesOf(missing)}. To install:`);
  for (const command of commands) say(`  ${command.join(' ')}`);
  if (!(await agreed())) fail('Nothing was installed. Run those commands yourself, then try again.');
  for (const [command, ...args] of commands) runStep(command, args);

  const stillMissing = await missingOf(missing);
  if (stillMissing.length > 0) {
    fail(`Your system's packages did not provide: ${namesOf(stillMissing)}. Install from the makers' site.`);
  }
}
