import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { Failure } from '../../platform/failure.js';
import { keyIn, type Page, pageOf, type PageQuery } from '../../platform/http/page.js';
import { REMARK_COLUMNS } from './checking/remarks.sql.js';
import { IMPORT_LIMITS } from './import-limits.js';
import type { Findings, ImportDto, ImportProgressDto, ImportRemarksQuery } from './imports.dto.js';
import { ungrouped } from './reading/remarks.js';
import type { ImportRemarkDto } from './remarks.dto.js';

const instant = (column: string) => `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

const PROGRESS = `
  id, status, mode, client, NULL AS reference, NULL AS "fileName", 0 AS rejected, ${instant('created_at')} AS "createdAt", ${instant('finished_at')} AS "finishedAt",
  (findings->>'rows')::int AS rows, applied, skipped, coalesce(100 * chunks_done / nullif(chunks, 0), 100) AS percent,
  note_count AS "noteCount", problem_count AS "problemCount"`;

const ONE = `SELECT ${PROGRESS}, findings FROM stockhold.imports WHERE id = $1`;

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

  async progress(id: string): Promise<ImportProgressDto & Findings> {
    const [found] = await this.database.query<(ImportProgressDto & { findings: Findings })[]>(ONE, [id]);
    if (!found) throw new Failure('not_found', 'No import has that id. A dry run is not stored.');
    const { findings, ...progress } = found;
    return { ...progress, ...findings };
  }

  async get(id: string): Promise<ImportDto> {
    const first = async (kind: ImportRemarksQuery['kind']) =>
      (await this.remarksPage(id, { kind, limit: IMPORT_LIMITS.listedRemarks })).data;
    return { ...(await this.progress(id)), notes: await first('notes'), problems: await first('problems') };
  }

  async list({ cursor, limit }: PageQuery): Promise<Page<ImportProgressDto>> {
    const imports = await this.database.query<ImportProgressDto[]>(NEWEST, [
      keyIn(cursor, ['uuid'])?.[0],
      limit + 1,
    ]);
    return pageOf(imports, limit, ({ id }) => [id]);
  }

  async remarks(id: string, query: ImportRemarksQuery): Promise<Page<ImportRemarkDto>> {
    await this.progress(id);
    return this.remarksPage(id, query);
  }

  private async remarksPage(
    id: string,
    { kind, cursor, limit }: ImportRemarksQuery,
  ): Promise<Page<ImportRemarkDto>> {
    const values = [id, kind === 'problems', keyIn(cursor, ['number'])?.[0] ?? 0, limit + 1];
    const found = await this.database.query<(ImportRemarkDto & { id: number })[]>(REMARKS, values);
    const { data, nextCursor } = pageOf(found, limit, (remark) => [remark.id]);
    return { data: data.map(ungrouped), nextCursor };
  }
}
