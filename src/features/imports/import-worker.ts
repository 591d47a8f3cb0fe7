import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import type { Command } from '../../inventory/command.js';
import { type Chunk, type ChunkOutcome, importChunk } from '../../inventory/commands/import-chunk.js';
import { importItems, type ItemChunk } from '../../inventory/commands/import-items.js';
import { Refusal } from '../../refusal.js';
import { Config } from '../../platform/config.js';
import { Database } from '../../platform/database/database.js';
import { asFailure } from '../../platform/failure.js';
import { Log } from '../../platform/log.js';
import { Sweeps } from '../../platform/queue/sweeps.js';
import { causesOf } from './causes.js';
import { asJson, remarksIn } from './checking/remark-log.js';
import type { ImportDto } from './imports.dto.js';
import { problemWithItem } from './items/item-preview.js';
import { remarksOnUnapplied } from './line-remarks.js';
import { ofFile, type Remark, WHOLE_ROW } from './reading/remarks.js';
import { DROP_APPLIED_ROWS } from './rejected-rows.js';

export const APPLY_IMPORTS = 'apply-imports';
export const FORGET_IMPORTS = 'forget-imports';

const SWEEP_MS = 2_000;
const FORGET_MS = 3_600_000;
/** Faults of the service's own, not outages, after which an import stops holding up the ones behind it. */
const MOST_FAULTS = 3;

type QueuedChunk = (Chunk | (ItemChunk & { mode: 'items' })) & {
  id: string;
  client: string;
  number: number;
};

/** A chunk that format 1 applied, and did not live to record, has its outcome in that release's words. */
type Outcome = Partial<Omit<ChunkOutcome, 'effects'>> & {
  remarks?: { isProblem: boolean; row: number | null; message: string }[];
};

// Imports are applied in the order in which they were checked.
const NEXT_CHUNKS = `
  SELECT i.id, i.client, i.mode, i.reference, i.lease_token AS "leaseToken", c.number, c.lines,
         (extract(epoch FROM i.created_at) * 1000)::float8 AS "checkedAt"
  FROM (SELECT * FROM stockhold.imports WHERE finished_at IS NULL ORDER BY created_at, id LIMIT 1) i,
       LATERAL (SELECT * FROM stockhold.import_chunks WHERE import_id = i.id ORDER BY number LIMIT 2) c
  ORDER BY c.number`;

/** Then neither need come first. A kit in a file of items depends on rows before it. */
function shareNoItem(first: QueuedChunk, second: QueuedChunk): boolean {
  if (first.mode === 'items' || second.mode === 'items') return false;
  const skus = new Set(first.lines.map(([, , sku]) => sku));
  return !second.lines.some(([, , sku]) => skus.has(sku));
}

const CAUSES = `SELECT notes, problems, findings->'columns' AS columns FROM stockhold.imports WHERE id = $1`;

const INTO_REMARKS =
  'INSERT INTO stockhold.import_remarks (import_id, is_problem, code, row_number, heading, value, message, rejects)';

const NEWLY_REJECTED = `(
  SELECT count(DISTINCT row_number) FROM remarked new WHERE rejects IS NOT NULL AND NOT EXISTS (
    SELECT FROM stockhold.import_remarks r WHERE r.import_id = $1 AND r.row_number = new.row_number AND r.rejects IS NOT NULL))`;

// Of two workers that applied the same chunk, only the one that deletes it counts it.
const RECORD_OUTCOME = `
  WITH done AS (DELETE FROM stockhold.import_chunks WHERE import_id = $1 AND number = $2 RETURNING import_id),
  remarked AS (${INTO_REMARKS} SELECT * FROM done, (${remarksIn('$5')}) r RETURNING *),
  found AS (SELECT count(*) FILTER (WHERE is_problem) > 0 AS refusals FROM remarked)
  UPDATE stockhold.imports i SET
    chunks_done = chunks_done + 1, applied = applied + $3, skipped = skipped + $4, faults = 0,
    rejected = rejected + ${NEWLY_REJECTED}, refused = refused OR refusals,
    notes = coalesce($6, notes), note_count = greatest(note_count, json_array_length($6)),
    problems = coalesce($7, problems), problem_count = greatest(problem_count, json_array_length($7)),
    status = CASE WHEN chunks_done + 1 < chunks THEN 'running'
                  WHEN (refused OR refusals) AND NOT skip_invalid THEN 'failed' ELSE 'completed' END,
    finished_at = CASE WHEN chunks_done + 1 = chunks THEN stockhold.clock() END,
    lease_token = CASE WHEN chunks_done + 1 < chunks THEN lease_token END
  FROM done, found WHERE i.id = done.import_id RETURNING finished_at`;

const COUNT_FAULT = 'UPDATE stockhold.imports SET faults = faults + 1 WHERE id = $1';

const STOPPED = ofFile(
  'stopped',
  "The import stopped part way; the service's log has the cause. The ledger shows what was applied.",
);

// The rows of the chunks that are left are rejected, as far as they can be read.
const GIVE_UP = `
  WITH failing AS (
    SELECT id FROM stockhold.imports WHERE id = $1 AND finished_at IS NULL AND faults >= ${MOST_FAULTS} FOR UPDATE),
  dropped AS (DELETE FROM stockhold.import_chunks WHERE import_id IN (SELECT id FROM failing) RETURNING lines),
  remarked AS (
    ${INTO_REMARKS}
    SELECT id, true, 'stopped', row_number, NULL, NULL, $2, rejects FROM failing, (
      SELECT NULL::int AS row_number, NULL::int AS rejects
      UNION ALL
      SELECT (cell->>0)::int, (cell->>1)::int
      FROM dropped, jsonb_path_query(lines::jsonb, 'strict $[*] ? (@[0].type() == "number")', silent => true) line,
           jsonb_array_elements(coalesce(line->10->'cells', jsonb_build_array(jsonb_build_array(line->0, ${WHOLE_ROW})))) cell) cells
    RETURNING *)
  UPDATE stockhold.imports SET
    status = 'failed', finished_at = stockhold.clock(), lease_token = NULL, skipped = (findings->>'rows')::int - applied,
    rejected = rejected + ${NEWLY_REJECTED}, problem_count = problem_count + 1, problems = problems::jsonb || $3::jsonb
  WHERE id IN (SELECT id FROM failing)`;

// An import of counts stays, without its rows: those that agreed have left no other proof.
const FORGET = `
  WITH old AS (
    SELECT id, mode = 'set' AND applied > 0 AS lasts FROM stockhold.imports
    WHERE finished_at < stockhold.clock() - make_interval(days => $1)),
  forgotten AS (DELETE FROM stockhold.imports WHERE id IN (SELECT id FROM old WHERE NOT lasts)),
  emptied AS (
    UPDATE stockhold.imports SET layout = NULL WHERE id IN (SELECT id FROM old WHERE lasts) AND layout IS NOT NULL),
  chunks AS (DELETE FROM stockhold.import_chunks WHERE import_id IN (SELECT id FROM old WHERE lasts)),
  cells AS (DELETE FROM stockhold.import_rows WHERE import_id IN (SELECT id FROM old WHERE lasts)),
  deliveries AS (DELETE FROM stockhold.import_deliveries WHERE import_id IN (SELECT id FROM old))
  DELETE FROM stockhold.import_remarks WHERE import_id IN (SELECT id FROM old)`;

/** The key is committed with the stock, so a chunk that is sent again gets its first outcome. No caller can send it. */
export const chunkKey = (importId: string, number: number): string => `\u0001${importId}:${number}`;

/** Applies accepted imports. All its state is in the database, so any process can take over from any other. */
@Injectable()
export class ImportWorker {
  constructor(
    private readonly engine: Engine,
    private readonly database: Database,
    private readonly log: Log,
    config: Config,
    sweeps: Sweeps,
  ) {
    sweeps.every(APPLY_IMPORTS, SWEEP_MS, async (signal) => {
      while (!signal.aborted && (await this.applyNextChunks()));
    });
    sweeps.every(FORGET_IMPORTS, FORGET_MS, () => database.query(FORGET, [config.retentionDays]));
  }

  /** False when there is nothing to do. */
  async applyNextChunks(): Promise<boolean> {
    const [chunk, next] = await this.database.query<QueuedChunk[]>(NEXT_CHUNKS);
    if (!chunk) return false;
    try {
      const chunks = next && shareNoItem(chunk, next) ? [chunk, next] : [chunk];
      const runs = await Promise.allSettled(
        chunks.map((it) => this.apply(it, it === chunk ? 'run' : 'runBeside')),
      );
      // What was applied is recorded before the import can give up, or its rows would be listed as rejected.
      for (const [at, run] of runs.entries())
        if (run.status === 'fulfilled') await this.record(chunks[at]!, run.value);
      for (const run of runs) if (run.status === 'rejected') throw run.reason;
    } catch (err) {
      if (asFailure(err)) throw err;
      this.log.error({ err, importId: chunk.id, chunk: chunk.number }, 'a chunk of an import failed');
      await this.database.query(COUNT_FAULT, [chunk.id]);
      await this.database.query(GIVE_UP, [chunk.id, STOPPED.message, JSON.stringify(causesOf([STOPPED]))]);
    }
    return true;
  }

  private async apply(chunk: QueuedChunk, way: 'run' | 'runBeside'): Promise<Outcome> {
    const key = chunkKey(chunk.id, chunk.number);
    const command: Command<Outcome> = chunk.mode === 'items' ? importItems(chunk) : importChunk(chunk);
    const outcome = await this.engine[way](command, {
      client: chunk.client,
      idempotency: { key, fingerprint: '' },
    });
    if (outcome instanceof Refusal) throw new Error(`unexpected refusal: ${outcome.detail}`);
    return outcome.result;
  }

  /** Stock may have changed since the file was checked, so a line can still be refused. */
  private async record(chunk: QueuedChunk, outcome: Outcome): Promise<void> {
    const { id, number } = chunk;
    const { applied, skipped, unapplied = [], remarks = [] } = outcome;
    let found: Record<'problems' | 'notes', Remark[]> = { problems: [], notes: [] };
    let causes: (string | null)[] = [null, null];
    if (unapplied.length + remarks.length > 0) {
      const [stored] = await this.database.query<[Pick<ImportDto, 'notes' | 'problems' | 'columns'>]>(
        CAUSES,
        [id],
      );
      const each = unapplied.map(([index, why]) =>
        chunk.mode === 'items'
          ? { problems: [problemWithItem(chunk.lines[index]!, why as Refusal, stored.columns)], notes: [] }
          : remarksOnUnapplied(chunk.lines[index]!, why, stored.columns, false),
      );
      found = { problems: each.flatMap((it) => it.problems), notes: each.flatMap((it) => it.notes) };
      for (const { isProblem, row, message } of remarks) {
        found[isProblem ? 'problems' : 'notes'].push(ofFile('other', message, { row }));
      }
      causes = (['notes', 'problems'] as const).map((kind) =>
        JSON.stringify(causesOf(found[kind], stored[kind])),
      );
    }
    const values = [id, number, applied, skipped, asJson(found), ...causes];
    const [[progress]] = await this.database.query<[{ finished_at: Date | null }[]]>(RECORD_OUTCOME, values);
    if (progress?.finished_at) await this.database.query(DROP_APPLIED_ROWS, [id]);
  }
}
