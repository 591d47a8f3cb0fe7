import { createHash, randomUUID } from 'node:crypto';
import { open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { invalidField } from '../../refusal.js';
import { Failure } from '../../platform/failure.js';
import { IMPORT_LIMITS } from './import-limits.js';
import type { Spool } from './reading/spool.js';

export interface Upload {
  bytes: Readable;
  /** Where the sender says how much is coming. */
  length?: number;
  /** Ends the connection of a sender that has stalled. Without it, the sender may take its time. */
  drop?: () => void;
}

const { maxBytes, silenceMs, bytesPerSecond } = IMPORT_LIMITS;
const tooLarge = () => new Failure('too_large', `A file may be at most ${maxBytes / 1e6} MB. Split it.`);

/** Each slice buys time by its size, so a trickle is dropped like silence. One under way may pause for longer. */
async function* arriving({ bytes, drop }: Upload): AsyncGenerator<Buffer> {
  let patienceMs: number = silenceMs;
  let timer = drop && setTimeout(drop, patienceMs);
  let since = performance.now();
  try {
    // Destroying the request would take the connection, and the answer with it.
    for await (const slice of bytes.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      clearTimeout(timer);
      const earnedMs = (1000 * slice.length) / bytesPerSecond;
      patienceMs = Math.min(3 * silenceMs, patienceMs - (performance.now() - since) + earnedMs);
      yield slice;
      since = performance.now();
      timer = drop && setTimeout(drop, Math.max(1, patienceMs));
    }
  } catch (error) {
    throw Failure.of(invalidField('body', `could not be read to its end: ${(error as Error).message}`));
  } finally {
    clearTimeout(timer);
  }
}

/** A file is read several times, and a workbook from its end, so it is kept on disk while `use` runs. */
export async function withSpooled<T>(
  upload: Upload,
  use: (file: Spool, digest: string) => Promise<T>,
): Promise<T> {
  if ((upload.length ?? 0) > maxBytes) throw tooLarge();
  const path = join(tmpdir(), `stockhold-import-${randomUUID()}`);
  await using handle = await open(path, 'wx+', 0o600);
  // With no name it cannot outlive the process, however that ends.
  await rm(path);

  const hash = createHash('sha256');
  let size = 0;
  for await (const slice of arriving(upload)) {
    size += slice.length;
    if (size > maxBytes) break;
    hash.update(slice);
    await handle.appendFile(slice);
  }
  if (size <= maxBytes) return await use({ handle, size }, hash.digest('base64'));
  upload.bytes.resume();
  throw tooLarge();
}
