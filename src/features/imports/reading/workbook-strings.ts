import { damagedWorkbook, type WorkbookArchive } from './workbook-archive.js';

/** Gathers a cell's text from `<v>` and the runs of `<t>`, leaving out formulas and phonetic guides. */
export class CellText {
  private value = '';
  private wanted = false;
  private phonetic = false;

  open(tag: string): void {
    if (tag === 'rPh') this.phonetic = true;
    this.wanted = tag === 'v' || (tag === 't' && !this.phonetic);
  }

  close(tag: string): void {
    if (tag === 'rPh') this.phonetic = false;
    this.wanted = false;
  }

  text(text: string): void {
    if (this.wanted) this.value += text;
  }

  take(): string {
    const { value } = this;
    this.value = '';
    if (!value.includes('_x')) return value;
    // OOXML writes control characters as _x000D_.
    return value.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  }
}

export type SharedStrings = (index: number) => string;

/** Keeps the texts in one buffer: as millions of strings they would take several times the memory. */
export async function readSharedStrings(archive: WorkbookArchive, part?: string): Promise<SharedStrings> {
  const bytes = Buffer.alloc(part ? archive.sizeOf(part) : 0);
  const ends = new Uint32Array(Math.ceil(bytes.length / '<si/>'.length) + 1);
  let count = 0;
  if (part) {
    const cell = new CellText();
    await archive.read(part, {
      open: (tag) => cell.open(tag),
      text: (text) => cell.text(text),
      close(tag) {
        cell.close(tag);
        if (tag !== 'si') return;
        const start = ends[count] ?? 0;
        ends[++count] = start + bytes.write(cell.take(), start);
      },
    });
  }
  return (index) => {
    if (!(index >= 0 && index < count)) throw damagedWorkbook('a cell names a text that is missing');
    return bytes.toString('utf8', ends[index], ends[index + 1]);
  };
}
