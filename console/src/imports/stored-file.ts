import { del, get, set } from 'idb-keyval';
import { newIdempotencyKey } from '../api/api';

/** As a draft names it. The bytes are too many for the draft's own storage. */
export interface StoredFile {
  id: string;
  name: string;
}

const MOST_MB = 100;

/** Takes a copy, so that what is imported is what was previewed, even if the file is saved again meanwhile. */
export async function store(file: File): Promise<StoredFile> {
  if (file.size > MOST_MB * 1e6) throw new Error(`A file may be at most ${MOST_MB} MB. Split it.`);
  const id = newIdempotencyKey();
  await set(id, await file.arrayBuffer());
  return { id, name: file.name };
}

export async function bytesOf({ id }: StoredFile): Promise<Blob> {
  const bytes = await get<ArrayBuffer>(id);
  if (!bytes) throw new Error('The browser no longer has this file. Choose it again.');
  return new Blob([bytes]);
}

export const forget = ({ id }: StoredFile): void => void del(id);
