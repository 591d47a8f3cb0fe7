import type { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { Failure } from '../../platform/failure.js';
import { keyIn, type Page, pageOf, type PageQuery } from '../../platform/http/page.js';
import { instant } from '../../store/csv.js';
import { REMARK_COLUMNS } from './checking/remark-log.js';
import type { Findings, ImportDto, ImportProgressDto, ImportRemarksQuery } from './imports.dto.js';
import { rejectedCsv, type StoredLayout } from './rejected-rows.js';
import type { ImportRowRemarkDto } from './remarks.dto.js';

const PROGRESS = `
  id, status, mode, client, reference, file_name AS "fileName", rejected, ${instant('created_at')} AS "createdAt", ${instant('finished_at')} AS "finishedAt",
  (findings->>'rows')::int AS rows, applied, skipped, coalesce(100 * chunks_done / nullif(chunks, 0), 100) AS percent,
  note_count AS "noteCount", problem_count AS "problemCount"`;

const NEWEST = `
  SELECT ${PROGRESS} FROM stockhold.imports
  WHERE $1::uuid IS NULL OR (created_at, id) < (SELECT created_at, id FROM stockhold.imports WHERE id = $1)
  ORDER BY created_at DESC, id DESC LIMIT $2`;

const REMARKS = `
  SELECT id, ${REMARK_COLUMNS} FROM stockhold.import_remarks
  WHERE import_id = $1 AND is_problem = $2 AND id > $3 ORDER BY id LIMIT $4`;

@Injectable()
export class ImportsQueries {
  constructor(private readonly database: Database) {}

  async get(id: string): Promise<ImportDto> {
    type Stored = Omit<ImportDto, keyof Findings> & { findings: Findings };
    const { findings, ...rest } = await this.one<Stored>(id, `${PROGRESS}, notes, problems, findings`);
    return { ...rest, ...findings };
  }

  progress(id: string): Promise<ImportProgressDto> {
    return this.one(id, PROGRESS);
  }

  async list({ cursor, limit }: PageQuery): Promise<Page<ImportProgressDto>> {
    const imports = await this.database.query<ImportProgressDto[]>(NEWEST, [
      keyIn(cursor, ['uuid'])?.[0],
      limit + 1,
    ]);
    return pageOf(imports, limit, ({ id }) => [id]);
  }

  async remarks(id: string, { kind, cursor, limit }: ImportRemarksQuery): Promise<Page<ImportRowRemarkDto>> {
    await this.one(id, 'id');
    const values = [id, kind === 'problems', keyIn(cursor, ['number'])?.[0] ?? 0, limit + 1];
    const found = await this.database.query<(ImportRowRemarkDto & { id: number })[]>(REMARKS, values);
    const { data, nextCursor } = pageOf(found, limit, (remark) => [remark.id]);
    return { data: data.map(({ id: _, ...remark }) => remark), nextCursor };
  }

  async rejected(id: string): Promise<Readable> {
    const { layout } = await this.one<{ layout: StoredLayout | null }>(id, 'layout');
    if (!layout) throw new Failure('not_found', 'The rows of this import are no longer kept.');
    return rejectedCsv(this.database.manager, id, layout);
  }

  private async one<Row>(id: string, columns: string): Promise<Row> {
    const [found] = await this.database.query<Row[]>(
      `SELECT ${columns} FROM stockhold.imports WHERE id = $1`,
      [id],
    );
    if (!found) throw new Failure('not_found', 'No import has that id. A dry run is not stored.');
    return found;
  }
}
