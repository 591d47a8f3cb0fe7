import type { EntityManager } from 'typeorm';
import { IMPORT_LIMITS } from '../import-limits.js';
import type { Findings, ImportChangeDto, ImportDto, ImportQuery, ImportSummaryDto } from '../imports.dto.js';
import { type Remark, ungrouped } from '../reading/remarks.js';
import type { StockFile } from '../reading/stock-file.js';
import { LocationNames, type Place } from './location-names.js';
import * as plan from './plan.sql.js';
import { ADD_REMARKS, COUNT_REMARKS, FIRST_REMARKS, NOTE_UNFINISHED } from './remarks.sql.js';
import { stage } from './staging.js';

export interface CheckedFile {
  findings: Findings;
  remarks: Pick<ImportDto, 'notes' | 'problems' | 'noteCount' | 'problemCount'>;
  skipped: number;
  /** Balances to write. */
  lines: number;
}

const PLACES = 'SELECT code, name, time_zone AS "timeZone" FROM stockhold.locations';

/**
 * Checks the rows against each other and against the stock, in the database so that memory stays flat.
 * It locks nothing. The temporary tables `plan` and `remarks` last until the transaction ends.
 */
export async function checkFile(
  transaction: EntityManager,
  file: StockFile,
  query: ImportQuery,
  { asOf, leaseToken }: { asOf: Date | null; leaseToken: string | undefined },
): Promise<CheckedFile> {
  const names = new LocationNames(await transaction.query<Place[]>(PLACES), query);
  const rows = await stage(transaction, file, names);

  const { columns, single, headerRow } = file.layout;
  const options = {
    counting: query.mode === 'set',
    as_of: asOf,
    create_items: query.createItems,
    zero_missing: query.missing === 'zero',
    lease_tokens: leaseToken?.split(',').map((token) => token.trim()) ?? [],
    most: IMPORT_LIMITS.maxQuantity,
    headings: columns.map(({ heading }) => heading),
    sku_heading: single.sku?.heading,
    lot_heading: single.lot?.heading,
    expiry_heading: single.expires_on?.heading,
    as_of_heading: single.as_of?.heading,
  };
  await transaction.query(plan.CREATE_OPTIONS, [JSON.stringify(options)]);
  for (const step of [
    'ANALYZE options',
    NOTE_UNFINISHED,
    plan.CREATE_PLAN,
    plan.CREATE_MISSING,
    plan.REFUSE_DOUBLED_SERIALS,
    ADD_REMARKS,
  ]) {
    await transaction.query(step);
  }

  const [{ toApply, lines, ...summary }] = await transaction.query<
    [ImportSummaryDto & { toApply: number; lines: number }]
  >(plan.SUMMARY);
  const [counts] = await transaction.query<[{ noteCount: number; problemCount: number }]>(COUNT_REMARKS);
  const first = (problems: boolean) =>
    transaction.query<Remark[]>(FIRST_REMARKS, [problems, IMPORT_LIMITS.listedRemarks]);
  return {
    findings: {
      format: file.format,
      sheet: file.sheet,
      headerRow,
      rows,
      columns: columns
        .filter(({ heading }) => heading !== '')
        .map(({ heading, field, location }) => ({ heading, field, location, samples: [] })),
      locations: names.understood(),
      summary,
      changes: await transaction.query<ImportChangeDto[]>(plan.FIRST_CHANGES, [IMPORT_LIMITS.listedChanges]),
    },
    remarks: {
      ...counts,
      notes: (await first(false)).map(ungrouped),
      problems: (await first(true)).map(ungrouped),
    },
    skipped: rows - toApply,
    lines,
  };
}
