import { Readable } from 'node:stream';
import { decode, Parser } from 'saxen';
import yauzl from 'yauzl';
import { FileTooLarge, UnreadableFile } from './remarks.js';
import { type Spool, slicesOf } from './spool.js';

export type Attributes = () => Record<string, string | undefined>;

/** Tag names arrive without their namespace prefix; attribute values are still escaped. */
export interface XmlHandlers {
  open?(tag: string, attributes: Attributes): void;
  close?(tag: string): void;
  text?(text: string): void;
}

const MOST_PARTS = 10_000;
/** The parser buffers an unfinished tag or text. A cell holds at most 32,767 characters. */
const LONGEST_TOKEN = 1024 * 1024;

export function damagedWorkbook(cause: string): UnreadableFile {
  return new UnreadableFile(
    `The file is not a readable XLSX workbook (${cause}). Save it again as XLSX or CSV.`,
  );
}

export function unescapeXml(text: string): string {
  if (!text.includes('&')) return text;
  // saxen cuts character references beyond U+FFFF, such as emoji, to 16 bits.
  const astral = text.replace(/&#(x[\da-f]{5}|\d{5,6});/gi, (reference, digits: string) => {
    const code = Number(`0${digits}`);
    return code > 0xffff ? String.fromCodePoint(code) : reference;
  });
  return decode(astral);
}

class SpoolReader extends yauzl.RandomAccessReader {
  constructor(private readonly file: Spool) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(slicesOf(this.file, start, end), { objectMode: false });
  }
}

/** The XML parts of a workbook, each unpacked and parsed as a stream. */
export class WorkbookArchive {
  private constructor(
    private readonly zip: yauzl.ZipFile,
    private readonly parts: Map<string, yauzl.Entry>,
  ) {}

  /** Sizes come from the archive's directory; yauzl stops a part that unpacks to more than it declared. */
  static async open(file: Spool, maxBytes: number): Promise<WorkbookArchive> {
    try {
      const options = { lazyEntries: true, autoClose: false };
      const zip = await yauzl.fromRandomAccessReaderPromise(new SpoolReader(file), file.size, options);
      if (zip.entryCount > MOST_PARTS) throw damagedWorkbook('it has too many parts');
      const parts = new Map<string, yauzl.Entry>();
      let unpacked = 0;
      for await (const entry of zip.eachEntry()) {
        parts.set(entry.fileName.toLowerCase(), entry);
        unpacked += entry.uncompressedSize;
      }
      if (unpacked > maxBytes) {
        throw new FileTooLarge(
          `The workbook unpacks to ${Math.ceil(unpacked / 1e6)} MB, and the limit is ${Math.floor(maxBytes / 1e6)} MB. ` +
            'Save the sheet as CSV, which is far smaller, or split it.',
        );
      }
      return new WorkbookArchive(zip, parts);
    } catch (error) {
      throw explained(error);
    }
  }

  sizeOf(name: string): number {
    return this.part(name).uncompressedSize;
  }

  /** Yields after each slice of the part, so that the caller can collect what its handlers gathered. */
  async *scan(name: string, handlers: XmlHandlers): AsyncGenerator<void> {
    const local = (tag: string) => tag.slice(tag.indexOf(':') + 1);
    let buffered = 0;
    const parser = new Parser()
      .on('openTag', (tag, attributes) => {
        buffered = 0;
        handlers.open?.(local(tag), attributes);
      })
      .on('closeTag', (tag) => handlers.close?.(local(tag)))
      .on('text', (text) => handlers.text?.(unescapeXml(text)))
      .on('cdata', (text) => handlers.text?.(text));
    try {
      const stream = await this.zip.openReadStreamPromise(this.part(name));
      const decoder = new TextDecoder('utf-8', { fatal: true });
      for await (const bytes of stream as AsyncIterable<Buffer>) {
        buffered += bytes.length;
        if (buffered > LONGEST_TOKEN) throw damagedWorkbook('a cell is too long');
        parser.write(decoder.decode(bytes, { stream: true }));
        yield;
      }
      parser.end();
    } catch (error) {
      throw explained(error);
    }
  }

  async read(name: string, handlers: XmlHandlers): Promise<void> {
    const slices = this.scan(name, handlers);
    while (!(await slices.next()).done);
  }

  /** Whether the part holds this text, which is found many times faster than by parsing it. */
  async holds(name: string, text: string): Promise<boolean> {
    try {
      let tail = '';
      for await (const bytes of await this.zip.openReadStreamPromise(this.part(name))) {
        tail = tail.slice(-text.length) + (bytes as Buffer).toString('latin1');
        if (tail.includes(text)) return true;
      }
      return false;
    } catch (error) {
      throw explained(error);
    }
  }

  private part(name: string): yauzl.Entry {
    const entry = this.parts.get(name.toLowerCase());
    if (!entry) throw damagedWorkbook(`${name} is missing`);
    return entry;
  }
}

function explained(error: unknown): Error {
  if (error instanceof UnreadableFile || error instanceof FileTooLarge) return error;
  return damagedWorkbook((error as Error).message.split('\n')[0] ?? '');
}
