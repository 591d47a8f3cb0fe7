import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { invalidField } from '../../refusal.js';
import { Failure } from '../../platform/failure.js';
import { IMPORT_LIMITS } from './import-limits.js';

export interface Upload {
  bytes: Readable;
  /** Where the sender says how much is coming. */
  length?: number;
}

const { maxBytes } = IMPORT_LIMITS;
const tooLarge = () => new Failure('too_large', `A file may be at most ${maxBytes / 1e6} MB. Split it.`);

/** A file is read several times, and a workbook from its end, so it is kept on disk while `use` runs. */
export async function withSpooled<T>(
  { bytes, length = 0 }: Upload,
  use: (path: string, digest: string) => Promise<T>,
): Promise<T> {
  if (length > maxBytes) throw tooLarge();
  const hash = createHash('sha256');
  async function* counted() {
    let size = 0;
    try {
      // Destroying the request would take the connection, and the answer with it.
      for await (const slice of bytes.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
        size += slice.length;
        if (size > maxBytes) break;
        hash.update(slice);
        yield slice;
      }
    } catch (error) {
      throw Failure.of(invalidField('body', `could not be read to its end: ${(error as Error).message}`));
    }
    if (size <= maxBytes) return;
    bytes.resume();
    throw tooLarge();
  }

  const folder = await mkdtemp(join(tmpdir(), 'stockhold-import-'));
  try {
    const path = join(folder, 'upload');
    await pipeline(counted, createWriteStream(path));
    return await use(path, hash.digest('base64'));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
