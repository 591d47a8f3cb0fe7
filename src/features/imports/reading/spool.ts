import type { FileHandle } from 'node:fs/promises';

/** A file on disk, which may no longer have a name. */
export interface Spool {
  handle: FileHandle;
  size: number;
}

const SLICE_BYTES = 32 * 1024;

/** Unlike a file's stream, this leaves the handle open when a reader stops early. */
export async function* slicesOf({ handle, size }: Spool, start = 0, end = size): AsyncGenerator<Buffer> {
  for (let at = start; at < Math.min(end, size); at += SLICE_BYTES) {
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(Math.min(SLICE_BYTES, end - at)), {
      position: at,
    });
    yield buffer.subarray(0, bytesRead);
  }
}
