import type { StoredRecord } from './records.js';

/** Data, not closures: there are several for each line of a cart, and they all live as long as the batch. */
type Entry =
  | { op: 'update'; target: StoredRecord; value: object | null }
  | { op: 'append'; target: unknown[]; value: unknown }
  | { op: 'call'; target: () => unknown; value: null };

/** Every change to the state goes through here, so that it can be undone and the engine knows what to write. */
export class Journal {
  private readonly entries: Entry[] = [];

  get mark(): number {
    return this.entries.length;
  }

  update<T extends StoredRecord>(record: T, patch: Partial<T>): void {
    const before: Partial<T> = {};
    for (const key in patch) before[key] = record[key];
    Object.assign(record, patch);
    this.entries.push({ op: 'update', target: record, value: before });
  }

  /** Marks a record to be written: it is new, or its row holds a copy of something that changed. */
  touch(record: StoredRecord): void {
    this.entries.push({ op: 'update', target: record, value: null });
  }

  append<T>(list: T[], value: T): void {
    list.push(value);
    this.entries.push({ op: 'append', target: list, value });
  }

  put<K, V>(map: Map<K, V>, key: K, value: V): void {
    const before = map.get(key);
    map.set(key, value);
    this.onUndo(() => (before === undefined ? map.delete(key) : map.set(key, before)));
  }

  onUndo(undo: () => unknown): void {
    this.entries.push({ op: 'call', target: undo, value: null });
  }

  rollBackTo(mark: number): void {
    while (this.entries.length > mark) {
      const { op, target, value } = this.entries.pop()!;
      if (op === 'update') Object.assign(target, value);
      else if (op === 'append') target.splice(target.lastIndexOf(value), 1);
      else target();
    }
  }

  changed(sinceMark = 0): Set<StoredRecord> {
    const records = new Set<StoredRecord>();
    const entries = sinceMark === 0 ? this.entries : this.entries.slice(sinceMark);
    for (const { op, target } of entries) if (op === 'update') records.add(target);
    return records;
  }
}
