import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '../cluster/fixtures.js';
import { run } from './fixtures.js';

const PROGRAMS = new URL('../../scripts/setup/programs.js', import.meta.url).href;

/** Asks for a missing program with no terminal, where the installers only note that they were called. */
async function installersCalledAs(uid: number) {
  const PATH = tempDir();
  const calls = join(PATH, 'calls');
  for (const name of ['sudo', 'apt-get', 'env', 'brew']) {
    writeFileSync(join(PATH, name), `#!/bin/sh\necho ${name} "$@" >> ${calls}\n`, { mode: 0o755 });
  }
  const script = `
    const { ensurePrograms, redis } = await import('${PROGRAMS}');
    process.getuid = () => ${uid};
    await ensurePrograms(redis);`;
  const { stderr } = await run(process.execPath, ['-e', script], { env: { PATH } }).catch((error) => error);
  return { stderr, calls: existsSync(calls) ? readFileSync(calls, 'utf8') : '' };
}

test('with nobody to ask, sudo is not used, and root installs for itself', async () => {
  const user = await installersCalledAs(1000);
  expect(user.calls).toBe('');
  expect(user.stderr).toMatch(/sudo apt-get update[^]*Nothing was installed/);
  expect((await installersCalledAs(0)).calls).toMatch(/^apt-get update\nenv .* redis-server\n$/);
});

test("Compose asks for the shop's zone, and passes on every setting that is not its own to choose", () => {
  const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
  const compose = read('docker-compose.yml');
  expect(compose).toContain('TZ: ${TZ:?');
  const settings = read('src/platform/config.ts').match(/(?<=')STOCKHOLD_(?!DATA_DIR)\w+(?=')/g);
  expect(settings.filter((name) => !compose.includes(`    ${name}:`))).toEqual([]);
});
