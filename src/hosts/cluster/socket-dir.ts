import { hash } from 'node:crypto';
import { lstatSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { giveToServerAccount, serverAccount } from './postgres-server.js';

/** With no TCP listener the port only names the socket, so it clashes with no other server. */
export const SOCKET_PORT = 5432;
export const SOCKET_NAME = `.s.PGSQL.${SOCKET_PORT}`;

/** macOS's limit; Linux allows four bytes more. */
const MAX_SOCKET_PATH_BYTES = 103;

/**
 * The socket lives in the data directory, which only its owner can enter. A path that is too long for a
 * socket, or that PostgreSQL would read as a list, gets an equally closed directory in /tmp.
 */
export function prepareSocketDir(dir: string): string {
  if (Buffer.byteLength(join(dir, SOCKET_NAME)) <= MAX_SOCKET_PATH_BYTES && !dir.includes(',')) return dir;

  const short = `/tmp/stockhold-${hash('sha256', dir).slice(0, 24)}`;
  if (mkdirSync(short, { recursive: true, mode: 0o700 })) giveToServerAccount(short);
  const found = lstatSync(short);
  const owners = [process.getuid?.(), serverAccount()?.uid];
  if (!found.isDirectory() || !owners.includes(found.uid) || (found.mode & 0o077) !== 0) {
    throw new Error(
      `${short} is needed for the database's socket, but is open to other users or belongs to one. ` +
        'Remove it, or set STOCKHOLD_DATA_DIR to a shorter path.',
    );
  }
  return short;
}
