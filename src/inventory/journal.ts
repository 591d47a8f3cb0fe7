import type { StoredRecord } from './records.js';

/** Every change to the state goes through here, so that it can be undone and the engine knows what to write. */
export class Journal {
  private readonly entries: { record: StoredRecord | null; undo: (() => void) | null }[] = [];

  get mark(): number {
    return this.entries.length;
  }

  update<T extends StoredRecord>(record: T, patch: Partial<T>): void {
    const before: Partial<T> = {};
    for (const key in patch) before[key] = record[key];
    Object.assign(record, patch);
    this.entries.push({ record, undo: () => Object.assign(record, before) });
  }

  /** Marks a record to be written: it is new, or its row holds a copy of something that changed. */
  touch(record: StoredRecord): void {
    this.entries.push({ record, undo: null });
  }

  append<T>(list: T[], value: T): void {
    list.push(value);
    this.onUndo(() => list.splice(list.lastIndexOf(value), 1));
  }

  put<K, V>(map: Map<K, V>, key: K, value: V): void {
    const before = map.get(key);
    map.set(key, value);
    this.onUndo(() => (before === undefined ? map.delete(key) : map.set(key, before)));
  }

  onUndo(undo: () => unknown): void {
    this.entries.push({ record: null, undo });
  }

  rollBackTo(mark: number): void {
    while (this.entries.length > mark) this.entries.pop()!.undo?.();
  }

  changed(): Set<StoredRecord> {
    const records = new Set<StoredRecord>();
    for (const { record } of this.entries) if (record) records.add(record);
    return records;
  }
}
