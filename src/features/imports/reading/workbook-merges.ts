import { FileTooLarge } from './remarks.js';
import type { Cell, TableRow } from './table.js';
import type { WorkbookArchive } from './workbook-archive.js';

/** Cells that are merged downwards, by their top row. */
export type Merges = { top: number; bottom: number; column: number }[];

const MOST_MERGES = 500_000;

/** 0 for A7, 26 for AA7. */
export function columnIndex(reference: string): number {
  let index = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) index = index * 26 + (reference.charCodeAt(at) & 31);
  return index - 1;
}

/** A sheet lists its merged cells after all its rows, so they take a pass of their own. */
export async function readMerges(archive: WorkbookArchive, part: string): Promise<Merges> {
  const merges: Merges = [];
  if (!(await archive.holds(part, 'mergeCell'))) return merges;
  await archive.read(part, {
    open(tag, attributes) {
      if (tag !== 'mergeCell') return;
      const [, letters = '', top, bottom] = /^([A-Z]+)(\d+):[A-Z]+(\d+)$/.exec(attributes().ref ?? '') ?? [];
      if (!(Number(bottom) > Number(top))) return;
      if (
        merges.push({ top: Number(top), bottom: Number(bottom), column: columnIndex(letters) }) > MOST_MERGES
      ) {
        throw new FileTooLarge(
          `A sheet may have ${MOST_MERGES.toLocaleString('en')} merged cells. Split it.`,
        );
      }
    },
  });
  return merges.sort((a, b) => a.top - b.top);
}

/** Gives each row, in order, the values of the merged cells that reach down into it. */
export function mergeFiller(merges: Merges): (row: TableRow) => void {
  const open = new Map<number, { bottom: number; cell: Cell }>();
  let next = 0;
  return (row) => {
    for (const [column, { bottom, cell }] of open) {
      if (bottom < row.number) open.delete(column);
      else {
        row.cells[column] = cell;
        (row.merged ??= []).push(column);
      }
    }
    for (; next < merges.length && merges[next]!.top <= row.number; next++) {
      const { top, bottom, column } = merges[next]!;
      const cell = row.cells[column];
      if (top === row.number && cell !== undefined) open.set(column, { bottom, cell });
    }
  };
}
