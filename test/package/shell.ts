import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** A user's shell: none of this checkout's programs, and none of the settings of the npm that runs the test. */
export const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(npm_(?!config_)|npm_config_local_prefix|STOCKHOLD_|(DATABASE|REDIS)_URL|NODE_ENV)/.test(name),
    ),
  ),
  SCARF_ANALYTICS: 'false',
  // Not flags, which would not reach the install that npm runs inside a git clone.
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  PATH: process.env.PATH.split(':')
    .filter((path) => !path.includes('node_modules'))
    .join(':'),
};

export async function run(cwd: string, command: string, ...args: string[]) {
  const { stdout } = await promisify(execFile)(command, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout.trim();
}

/** Packs a folder of this checkout, and gives the tarball's path. */
export async function pack(folder: string, destination: string) {
  const name = await run(join(root, folder), 'npm', 'pack', '--silent', '--pack-destination', destination);
  return join(destination, name);
}
