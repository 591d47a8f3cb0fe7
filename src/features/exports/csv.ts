import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { LIMITS } from '../../limits.js';
import type { Read } from '../../platform/database/report-pool.js';
import { Reports } from '../../platform/database/reports.js';
import { Failure } from '../../platform/failure.js';
import { askers } from '../../platform/http/asker.js';
import { type Columns, LINES_AT_ONCE, linesOf, type Table } from '../../store/csv.js';

/** Without the BOM, Excel would take the text for the local code page. */
const headingsOf = (columns: Columns): string => `\uFEFF${Object.keys(columns).join()}\n`;

/** Has no name, so that not even a crash leaves it behind. */
async function temporaryFile() {
  const path = join(tmpdir(), `stockhold-export-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  return file;
}

/** Two ways to a download. In neither does a slow reader hold a connection or a transaction. */
@Injectable()
export class CsvFiles {
  private readonly unread = new Map<string | undefined, number>();

  constructor(private readonly reports: Reports) {}

  /** A table as it is at one moment, which waits on disk to be read. */
  async whole(tableOf: Read<Table>): Promise<Readable> {
    await using untilSent = new AsyncDisposableStack();
    const client = askers.getStore()?.client;
    const count = (more: number) => void this.unread.set(client, (this.unread.get(client) ?? 0) + more);
    if ((this.unread.get(client) ?? 0) >= LIMITS.waitingReports)
      throw new Failure('overloaded', `This client already has ${LIMITS.waitingReports} downloads open.`);
    count(1);
    untilSent.defer(() => count(-1));
    const file = untilSent.use(await temporaryFile());

    const size = await this.reports.run(async (database) => {
      const table = await tableOf(database);
      // From the start, since a standby may have failed part of the way.
      let written = 0;
      const write = async (text: string) => {
        const bytes = Buffer.from(text);
        for (let at = 0; at < bytes.length;)
          at += (await file.write(bytes, at, bytes.length - at, written + at)).bytesWritten;
        written += bytes.length;
      };
      await write(headingsOf(table.columns));
      for await (const lines of linesOf(database, table)) await write(lines);
      return written;
    });
    const held = untilSent.move();
    return file.createReadStream({ start: 0, end: size - 1 }).once('close', () => void held.disposeAsync());
  }

  /**
   * For rows that never change, and may be too many for a disk. Other reports take their turns between pages.
   * The first is fetched beforehand, while an error can still be answered as one.
   */
  async paged(
    columns: Columns,
    pageBefore: (id: number, count: number) => Read<{ id: number; line: string }[]>,
  ): Promise<Readable> {
    const fetch = AsyncLocalStorage.bind((id: number) => this.reports.run(pageBefore(id, LINES_AT_ONCE)));
    let page = await fetch(Number.MAX_SAFE_INTEGER);
    async function* text() {
      yield headingsOf(columns);
      for (;;) {
        const last = page[LINES_AT_ONCE - 1];
        yield page
          .splice(0)
          .map((row) => row.line)
          .join('');
        if (!last) return;
        page = await fetch(last.id);
      }
    }
    return Readable.from(text(), { objectMode: false });
  }
}
