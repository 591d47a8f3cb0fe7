import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Answer, type Outcome } from '../../engine/answer.js';
import { Engine } from '../../engine/engine.js';
import { fingerprintOf, once } from '../../engine/idempotency.js';
import { invalidField } from '../../refusal.js';
import { Database } from '../../platform/database/database.js';
import { Failure } from '../../platform/failure.js';
import type { Caller } from '../../platform/http/route.js';
import { Sweeps } from '../../platform/queue/sweeps.js';
import type { Check } from './checking/check.js';
import { type CheckedFile, checkFile } from './checking/check-file.js';
import { rememberDeliveries } from './checking/deliveries.js';
import { RemarkLog } from './checking/remark-log.js';
import { causesOf } from './causes.js';
import { IMPORT_LIMITS } from './import-limits.js';
import { APPLY_IMPORTS } from './import-worker.js';
import type { ImportDto, ImportQuery } from './imports.dto.js';
import { dateOrderOf } from './reading/dates.js';
import { describeRemark, FileTooLarge, UnreadableFile } from './reading/remarks.js';
import type { Spool } from './reading/spool.js';
import { openStockFile } from './reading/stock-file.js';
import { DROP_APPLIED_ROWS, layoutToStore } from './rejected-rows.js';
import { type Upload, withSpooled } from './upload.js';

const INSERT = `
  INSERT INTO stockhold.imports (id, created_at, finished_at, status, client, mode, skip_invalid, lease_token,
                                 reference, file_name, skipped, rejected, chunks, note_count, problem_count,
                                 findings, notes, problems, layout)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19)`;

/** Takes a file in: checks all of it, and leaves the work in the database for the worker. */
@Injectable()
export class ImportsService {
  private waiting = 0;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly engine: Engine,
    private readonly sweeps: Sweeps,
  ) {}

  async submit(upload: Upload, query: ImportQuery, caller: Caller): Promise<Outcome<ImportDto>> {
    if (query.mode === 'items' && caller.scope !== 'admin')
      throw new Failure('forbidden', 'Only an admin key can import item settings.');
    if (query.mode !== 'set' && query.missing === 'zero') {
      throw Failure.of(invalidField('missing', 'can be zero only with mode=set'));
    }
    const asOf = await this.countedAt(query);
    if (this.waiting >= IMPORT_LIMITS.waitingFiles) {
      throw new Failure('overloaded', 'Too many files are waiting to be checked.');
    }
    this.waiting++;
    try {
      const outcome = await withSpooled(upload, (file, digest) => {
        const sent = query.dryRun ? undefined : caller.idempotency;
        const idempotency = sent && { key: sent.key, fingerprint: fingerprintOf([sent.fingerprint, digest]) };
        return this.inTurn(() =>
          once(this.database.manager, { client: caller.client, idempotency }, async (transaction) => {
            const result = await this.take(transaction, file, query, asOf, caller);
            return new Answer<ImportDto>(JSON.stringify(result));
          }),
        );
      });
      if (!query.dryRun) this.sweeps.schedule(APPLY_IMPORTS);
      return outcome;
    } catch (error) {
      if (error instanceof FileTooLarge) throw new Failure('too_large', error.message);
      if (!(error instanceof UnreadableFile)) throw error;
      throw new Failure('invalid_file', describeRemark(error.problem), {
        problems: causesOf([error.problem]),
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

  private async take(
    transaction: EntityManager,
    file: Spool,
    query: ImportQuery,
    asOf: Date | null,
    caller: Caller,
  ): Promise<ImportDto> {
    const options = {
      ...query,
      dateOrder: query.dateFormat === undefined ? undefined : dateOrderOf(query.dateFormat),
    };
    const header = await openStockFile(file, options, IMPORT_LIMITS);
    const { layout } = header;
    if (query.mode === 'set' && !asOf && !layout.single.as_of && !layout.problem) {
      const message =
        'is required with mode=set, as the file has no as_of column: say when the counts were true, or "now"';
      throw Failure.of(invalidField('asOf', message));
    }
    const [{ now }] = await transaction.query<[{ now: Date }]>('SELECT stockhold.clock() AS now');
    const check = {
      begunAt: now,
      transaction,
      id: randomUUID(),
      query,
      caller,
      asOf,
      layout,
      log: await RemarkLog.open(transaction),
    };
    return this.accept(check, await checkFile(check, header, options, this.engine));
  }

  private async accept(check: Check, { findings, chunks, ...found }: CheckedFile): Promise<ImportDto> {
    const { transaction, id, query, caller } = check;
    const { mode, dryRun, skipInvalid, reference = null, fileName = null } = query;
    const { notes, problems, skipped, rejected } = found;
    const [noteCount, problemCount] = [notes.length, problems.length];
    const checked = { ...findings, ...found, noteCount, problemCount, applied: 0 };
    const refusal = problems.find(({ skippable }) => !(skippable && skipInvalid));
    if (refusal && !dryRun) {
      const count = problemCount === 1 ? 'a problem' : `${problemCount} problems`;
      const detail = `The file has ${count}, so nothing was changed. ${describeRemark(refusal)}`;
      throw new Failure('invalid_file', detail, checked);
    }

    const createdAt = check.begunAt.toISOString();
    const finishedAt = chunks === 0 ? createdAt : null;
    const { client, leaseToken } = caller;
    const result = {
      id,
      mode,
      client,
      reference,
      fileName,
      createdAt,
      finishedAt,
      percent: finishedAt ? 100 : 0,
      ...checked,
    };
    if (dryRun) return { status: refusal ? 'invalid' : 'checked', ...result };

    const status = finishedAt ? 'completed' : 'queued';
    await transaction.query(INSERT, [
      ...[id, createdAt, finishedAt, status, client, mode, skipInvalid, finishedAt ? null : leaseToken],
      ...[reference, fileName, skipped, rejected, chunks, noteCount, problemCount],
      ...[findings, notes, problems, layoutToStore(check.layout)].map((value) => JSON.stringify(value)),
    ]);
    await check.log.store(id);
    if (finishedAt) await transaction.query(DROP_APPLIED_ROWS, [id]);
    else if (mode === 'add') await rememberDeliveries(check);
    return { status, ...result };
  }
}
