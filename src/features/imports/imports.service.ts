import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Answer, type Outcome } from '../../engine/answer.js';
import { fingerprintOf, once } from '../../engine/idempotency.js';
import { invalidField } from '../../refusal.js';
import { Database } from '../../platform/database/database.js';
import { Failure } from '../../platform/failure.js';
import type { Caller } from '../../platform/http/route.js';
import { Sweeps } from '../../platform/queue/sweeps.js';
import { type CheckedFile, checkFile } from './checking/check-file.js';
import { STORE_CHUNKS } from './checking/plan.sql.js';
import { STORE_REMARKS } from './checking/remarks.sql.js';
import { IMPORT_LIMITS } from './import-limits.js';
import { APPLY_IMPORTS } from './import-worker.js';
import type { ImportDto, ImportQuery } from './imports.dto.js';
import { dateOrderOf } from './reading/dates.js';
import { describeRemark, FileTooLarge, UnreadableFile } from './reading/remarks.js';
import { openStockFile } from './reading/stock-file.js';
import { type Upload, withSpooled } from './upload.js';

const INSERT = `
  INSERT INTO stockhold.imports (id, created_at, finished_at, status, client, mode, skip_invalid, lease_token,
                                 skipped, chunks, note_count, problem_count, findings)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)`;

/** Takes a file in: checks all of it, and leaves the work in the database for the worker. */
@Injectable()
export class ImportsService {
  private waiting = 0;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly sweeps: Sweeps,
  ) {}

  async submit(upload: Upload, query: ImportQuery, caller: Caller): Promise<Outcome<ImportDto>> {
    if (query.mode === 'add' && query.missing === 'zero') {
      throw Failure.of(invalidField('missing', 'can be zero only with mode=set'));
    }
    const asOf = await this.countedAt(query);
    if (this.waiting >= IMPORT_LIMITS.waitingFiles) {
      throw new Failure('overloaded', 'Too many files are waiting to be checked.');
    }
    this.waiting++;
    try {
      const outcome = await withSpooled(upload, (path, digest) => {
        const sent = query.dryRun ? undefined : caller.idempotency;
        const idempotency = sent && { key: sent.key, fingerprint: fingerprintOf([sent.fingerprint, digest]) };
        return this.inTurn(() =>
          once(this.database.manager, { client: caller.client, idempotency }, async (transaction) => {
            const checked = await this.check(transaction, path, query, asOf, caller);
            return new Answer<ImportDto>(
              JSON.stringify(await this.accept(transaction, checked, query, caller)),
            );
          }),
        );
      });
      if (!query.dryRun) this.sweeps.schedule(APPLY_IMPORTS);
      return outcome;
    } catch (error) {
      if (error instanceof FileTooLarge) throw new Failure('too_large', error.message);
      if (!(error instanceof UnreadableFile)) throw error;
      throw new Failure('invalid_file', describeRemark(error.problem), {
        problems: [error.problem],
        problemCount: 1,
      });
    } finally {
      this.waiting--;
    }
  }

  /** `now` is when the file began to arrive: what ships while it is uploaded and checked comes after the count. */
  private async countedAt({ asOf }: ImportQuery): Promise<Date | null> {
    if (asOf === undefined) return null;
    const now = await this.database.now();
    if (asOf === 'now') return now;
    if (new Date(asOf) <= now) return new Date(asOf);
    throw Failure.of(invalidField('asOf', `must not be in the future; it is now ${now.toISOString()}`));
  }

  /** One check at a time bounds the memory and the connections that files can take. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => undefined);
    return result;
  }

  private async check(
    transaction: EntityManager,
    path: string,
    query: ImportQuery,
    asOf: Date | null,
    caller: Caller,
  ) {
    const dateOrder = query.dateFormat === undefined ? undefined : dateOrderOf(query.dateFormat);
    const { encoding, sheet, column, decimal } = query;
    const file = await openStockFile(path, { encoding, sheet, column, decimal, dateOrder }, IMPORT_LIMITS);
    try {
      if (query.mode === 'set' && !asOf && !file.layout.single.as_of) {
        const message =
          'is required with mode=set, as the file has no as_of column: say when the counts were true, or "now"';
        throw Failure.of(invalidField('asOf', message));
      }
      return await checkFile(transaction, file, query, { asOf, leaseToken: caller.leaseToken });
    } finally {
      file.close();
    }
  }

  private async accept(
    transaction: EntityManager,
    { findings, remarks, skipped, lines }: CheckedFile,
    { mode, dryRun, skipInvalid }: ImportQuery,
    { client, leaseToken }: Caller,
  ): Promise<ImportDto> {
    const { noteCount, problemCount, problems } = remarks;
    const refusal = skipInvalid ? undefined : problems[0];
    if (refusal && !dryRun) {
      const count = problemCount === 1 ? 'a problem' : `${problemCount} problems`;
      const detail = `The file has ${count}, so nothing was changed. ${describeRemark(refusal)}`;
      throw new Failure('invalid_file', detail, { ...findings, ...remarks, applied: 0, skipped });
    }

    const id = randomUUID();
    const [{ now }] = await transaction.query<[{ now: Date }]>('SELECT stockhold.clock() AS now');
    const createdAt = now.toISOString();
    const chunks = Math.ceil(lines / IMPORT_LIMITS.chunkLines);
    const finishedAt = dryRun || chunks === 0 ? createdAt : null;
    const progress = {
      id,
      mode,
      client,
      createdAt,
      finishedAt,
      reference: null,
      fileName: null,
      rejected: 0,
      applied: 0,
      skipped,
      percent: finishedAt ? 100 : 0,
    };
    if (dryRun) return { status: refusal ? 'invalid' : 'checked', ...progress, ...findings, ...remarks };

    const status = finishedAt ? 'completed' : 'queued';
    const how = [client, mode, skipInvalid, finishedAt ? null : leaseToken];
    const found = [skipped, chunks, noteCount, problemCount, JSON.stringify(findings)];
    await transaction.query(INSERT, [id, createdAt, finishedAt, status, ...how, ...found]);
    await transaction.query(STORE_CHUNKS, [id, IMPORT_LIMITS.chunkLines]);
    await transaction.query(STORE_REMARKS, [id]);
    return { status, ...progress, ...findings, ...remarks };
  }
}
