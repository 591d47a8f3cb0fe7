import { IMPORT_LIMITS } from './import-limits.js';
import type { Remark } from './reading/remarks.js';
import { FILE_PROBLEMS, type RemarkCode } from './remark-codes.js';
import type { ImportRemarkDto, ImportRowRemarkDto } from './remarks.dto.js';

/** Each value needs an answer of its own. */
const BY_VALUE = new Set<RemarkCode>(['unknown_location', 'unknown_status']);

const keyOf = ({ code, column, value }: ImportRowRemarkDto, byValue = BY_VALUE.has(code)) =>
  `${code}\n${column}\n${byValue ? value : ''}`;

const byRow = (a: { row: number | null }, b: { row: number | null }) => (a.row ?? 0) - (b.row ?? 0);

/** Gathers remarks into one for each cause, with its count and its first rows. */
export class Causes {
  private readonly causes = new Map<string, ImportRemarkDto>();

  constructor(earlier: ImportRemarkDto[] = []) {
    for (const cause of earlier) {
      this.causes.set(this.causes.has(keyOf(cause)) ? String(this.causes.size) : keyOf(cause), cause);
    }
  }

  /** `count` is how many rows the remark stands for. */
  add({ code, row, column, value, message, choices = [] }: Remark, count = 1): void {
    const sample = { code, row, column, value, message };
    let key = keyOf(sample);
    if (!this.causes.has(key) && this.causes.size >= IMPORT_LIMITS.causes) key = keyOf(sample, false);
    const cause = this.causes.getOrInsertComputed(key, () => ({
      ...sample,
      count: 0,
      samples: [],
      choices,
      skippable: !(FILE_PROBLEMS as readonly string[]).includes(code),
    }));
    cause.count += count;
    const last = cause.samples[IMPORT_LIMITS.samples - 1];
    if (last && byRow(sample, last) >= 0) return;
    cause.samples = [...cause.samples, sample].sort(byRow).slice(0, IMPORT_LIMITS.samples);
    Object.assign(cause, cause.samples[0]);
  }

  /** The first remarks of a cause that has `count` in all. */
  addSamples(samples: Remark[], count: number): void {
    samples.forEach((sample, index) => this.add(sample, index === 0 ? count : 0));
  }

  /** What concerns the whole file comes first. */
  list(): ImportRemarkDto[] {
    return [...this.causes.values()].sort((a, b) => Number(a.skippable) - Number(b.skippable) || byRow(a, b));
  }
}

export function causesOf(remarks: Remark[], earlier?: ImportRemarkDto[]): ImportRemarkDto[] {
  const causes = new Causes(earlier);
  for (const remark of remarks) causes.add(remark);
  return causes.list();
}
