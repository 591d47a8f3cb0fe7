import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { Refusal } from '../../refusal.js';
import { Config } from '../../platform/config.js';
import { Database } from '../../platform/database/database.js';
import { asFailure } from '../../platform/failure.js';
import { Log } from '../../platform/log.js';
import { Sweeps } from '../../platform/queue/sweeps.js';
import { applyChunk, type Chunk, type ChunkOutcome } from './apply-chunk.command.js';

export const APPLY_IMPORTS = 'apply-imports';
export const FORGET_IMPORTS = 'forget-imports';

const SWEEP_MS = 2_000;
const FORGET_MS = 3_600_000;
/** Faults of the service's own, not outages, after which an import stops holding up the ones behind it. */
const MOST_FAULTS = 3;

// Imports are applied in the order in which they were accepted.
const NEXT_CHUNK = `
  SELECT i.id, i.client, i.mode, i.lease_token AS "leaseToken", c.number, c.lines
  FROM (SELECT * FROM stockhold.imports WHERE finished_at IS NULL ORDER BY created_at, id LIMIT 1) i
  JOIN stockhold.import_chunks c ON c.import_id = i.id AND c.number = i.chunks_done`;

// Of two workers that applied the same chunk, only the one that deletes it counts it.
const RECORD_OUTCOME = `
  WITH done AS (DELETE FROM stockhold.import_chunks WHERE import_id = $1 AND number = $2 RETURNING import_id),
  remarked AS (
    INSERT INTO stockhold.import_remarks (import_id, is_problem, row_number, message)
    SELECT import_id, r."isProblem", r."row", r.message
    FROM done, json_to_recordset($5) AS r ("isProblem" boolean, "row" integer, message text) RETURNING is_problem),
  found AS (
    SELECT count(*) FILTER (WHERE is_problem) AS problems, count(*) FILTER (WHERE NOT is_problem) AS notes FROM remarked)
  UPDATE stockhold.imports i SET
    chunks_done = chunks_done + 1, applied = applied + $3, skipped = skipped + $4, faults = 0,
    note_count = note_count + notes, problem_count = problem_count + problems, refused = refused OR problems > 0,
    status = CASE WHEN chunks_done + 1 < chunks THEN 'running'
                  WHEN (refused OR problems > 0) AND NOT skip_invalid THEN 'failed' ELSE 'completed' END,
    finished_at = CASE WHEN chunks_done + 1 = chunks THEN stockhold.clock() END,
    lease_token = CASE WHEN chunks_done + 1 < chunks THEN lease_token END
  FROM done, found WHERE i.id = done.import_id`;

const COUNT_FAULT = 'UPDATE stockhold.imports SET faults = faults + 1 WHERE id = $1';

const GIVE_UP = `
  WITH failed AS (
    UPDATE stockhold.imports
    SET status = 'failed', finished_at = stockhold.clock(), lease_token = NULL, problem_count = problem_count + 1
    WHERE id = $1 AND finished_at IS NULL AND faults >= ${MOST_FAULTS} RETURNING id),
  dropped AS (DELETE FROM stockhold.import_chunks WHERE import_id IN (SELECT id FROM failed))
  INSERT INTO stockhold.import_remarks (import_id, is_problem, message)
  SELECT id, true, 'The import stopped part way; the service''s log has the cause. The ledger shows what was applied.'
  FROM failed`;

const FORGET = `
  WITH old AS (
    DELETE FROM stockhold.imports WHERE finished_at < stockhold.clock() - make_interval(days => $1) RETURNING id)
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
    { retentionDays }: Config,
    sweeps: Sweeps,
  ) {
    sweeps.every(APPLY_IMPORTS, SWEEP_MS, async (signal) => {
      while (!signal.aborted && (await this.applyNextChunk()));
    });
    sweeps.every(FORGET_IMPORTS, FORGET_MS, () => database.query(FORGET, [retentionDays]));
  }

  /** False when there is nothing to do. */
  async applyNextChunk(): Promise<boolean> {
    const [chunk] = await this.database.query<Chunk[]>(NEXT_CHUNK);
    if (!chunk) return false;
    try {
      const { applied, skipped, remarks } = await this.apply(chunk);
      await this.database.query(RECORD_OUTCOME, [
        chunk.id,
        chunk.number,
        applied,
        skipped,
        JSON.stringify(remarks),
      ]);
    } catch (err) {
      if (asFailure(err)) throw err;
      this.log.error({ err, importId: chunk.id, chunk: chunk.number }, 'a chunk of an import failed');
      await this.database.query(COUNT_FAULT, [chunk.id]);
      await this.database.query(GIVE_UP, [chunk.id]);
    }
    return true;
  }

  private async apply(chunk: Chunk): Promise<ChunkOutcome> {
    const key = chunkKey(chunk.id, chunk.number);
    const outcome = await this.engine.run(applyChunk(chunk), {
      client: chunk.client,
      idempotency: { key, fingerprint: '' },
    });
    if (outcome instanceof Refusal) throw new Error(`unexpected refusal: ${outcome.detail}`);
    return outcome.result;
  }
}
