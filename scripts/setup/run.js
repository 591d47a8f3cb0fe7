import { spawn, spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** Set-up speaks on stderr, so stdout carries only the output of the command that was asked for. */
export function say(message) {
  console.error(message);
}

export function fail(message) {
  say(message);
  process.exit(1);
}

export function runStep(command, args, env = {}) {
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ['inherit', 2, 2],
  });
  if (status !== 0) fail(`"${[command, ...args].join(' ')}" failed${error ? `: ${error.message}` : '.'}`);
}

export function importBuilt(file) {
  return import(pathToFileURL(join(root, 'dist', file)).href);
}

/** Runs a built program in this very process, so that signals and the exit code need no forwarding. */
export async function becomeProgram(file, args) {
  process.argv = [process.execPath, join(root, 'dist', file), ...args];
  await importBuilt(file);
}

export function runJest(args, env = {}) {
  const flags = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning'];
  const jest = spawn(process.execPath, [...flags, 'node_modules/jest/bin/jest.js', ...args], {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: 'inherit',
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => jest.kill(signal));
  jest.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}
