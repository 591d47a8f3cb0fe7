import type { EntityManager } from 'typeorm';
import { Causes } from '../causes.js';
import { IMPORT_LIMITS } from '../import-limits.js';
import type { Remark } from '../reading/remarks.js';
import type { Choice, RemarkCode } from '../remark-codes.js';

export type RemarkKind = 'problems' | 'notes';

export const REMARK_COLUMNS = 'code, row_number AS "row", heading AS "column", value, message';

/** The remarks of the JSON in a parameter, as the columns of their table. */
export const remarksIn = (parameter: string) => `
  SELECT kind = 'problems' AS is_problem, code, "row" AS row_number, "column" AS heading, value, message, rejects
  FROM json_to_recordset(${parameter})
    AS r (kind text, code text, "row" integer, "column" text, value text, message text, rejects integer)`;

export const asJson = (remarks: Record<RemarkKind, Remark[]>): string =>
  JSON.stringify(
    (['problems', 'notes'] as const).flatMap((kind) =>
      remarks[kind].map(({ choices, ...remark }) => ({ kind, ...remark })),
    ),
  );

const CREATE = `
  CREATE TEMP TABLE remarks (
    is_problem boolean, code text, row_number integer, heading text, value text, message text, rejects integer,
    previewed boolean
  ) ON COMMIT DROP`;

const STORE = `
  INSERT INTO stockhold.import_remarks (import_id, is_problem, code, row_number, heading, value, message, rejects)
  SELECT $1, is_problem, code, row_number, heading, value, message, rejects FROM remarks ORDER BY row_number, message`;

/** Remarks of one cause that a query finds. */
export interface Finding {
  kind: RemarkKind;
  code: RemarkCode;
  column?: string;
  choices?: Choice[];
  /** Gives the row, the value, the message, and the column that it rejects. */
  query: string;
  values?: unknown[];
}

/** Keeps every remark in the temporary table `remarks`, and their causes in memory. */
export class RemarkLog {
  readonly problems: Causes;
  readonly notes: Causes;

  private constructor(
    private readonly transaction: EntityManager,
    private readonly earlier?: RemarkLog,
  ) {
    this.problems = new Causes(structuredClone(earlier?.problems.list()));
    this.notes = new Causes(structuredClone(earlier?.notes.list()));
  }

  static async open(transaction: EntityManager): Promise<RemarkLog> {
    await transaction.query(CREATE);
    return new RemarkLog(transaction);
  }

  /** A log that goes on from this one. What an earlier one of its kind added is dropped. */
  async forPreview(): Promise<RemarkLog> {
    await this.transaction.query('DELETE FROM remarks WHERE previewed');
    return new RemarkLog(this.transaction, this);
  }

  async add(remarks: Record<RemarkKind, Remark[]>): Promise<void> {
    if (remarks.problems.length + remarks.notes.length === 0) return;
    for (const problem of remarks.problems) this.problems.add(problem);
    for (const note of remarks.notes) this.notes.add(note);
    await this.transaction.query(`INSERT INTO remarks SELECT *, $2 FROM (${remarksIn('$1')}) added`, [
      asJson(remarks),
      this.earlier !== undefined,
    ]);
  }

  /** The rows stay in the database, since there may be a million. */
  async find({ kind, code, column, choices, query, values = [] }: Finding): Promise<void> {
    const found = await this.transaction.query<(Remark & { count: number })[]>(
      `WITH added AS (
         INSERT INTO remarks
         SELECT ${kind === 'problems'}, '${code}', row_number::int, $${values.length + 1}, value, message, rejects::int
         FROM (${query}) found (row_number, value, message, rejects) RETURNING *)
       SELECT ${REMARK_COLUMNS}, (SELECT count(*) FROM added) AS count
       FROM added ORDER BY row_number, message LIMIT ${IMPORT_LIMITS.samples}`,
      [...values, column ?? null],
    );
    this[kind].addSamples(
      found.map((remark) => ({ ...remark, choices })),
      found[0]?.count ?? 0,
    );
  }

  async rejectedRows(): Promise<number> {
    const query = 'SELECT count(DISTINCT row_number) FROM remarks WHERE rejects IS NOT NULL';
    return (await this.transaction.query<[{ count: number }]>(query))[0].count;
  }

  async store(importId: string): Promise<void> {
    await this.transaction.query(STORE, [importId]);
  }
}

/** SQL for a message, in which {name} is that column, {"name"} the same in quotes, and {balance} its three. */
export function worded(template: string): string {
  const values = Array.from(template.matchAll(/{("?)(\w+)"?}/g), ([, inQuotes, name = '']) => {
    if (name !== 'balance') return inQuotes ? `to_json(${name})` : name;
    return `format('%s%s at %s', CASE WHEN lot <> '' THEN format('lot %s of ', to_json(lot)) END, to_json(sku), to_json(location))`;
  });
  return `format($$${template.replace(/{"?\w+"?}/g, '%s')}$$, ${values.join(', ')})`;
}
