import type { Engine } from '../../../engine/engine.js';
import { readPlaces } from '../../../store/import-reads.js';
import { causesOf } from '../causes.js';
import { IMPORT_LIMITS } from '../import-limits.js';
import type { Findings, ImportColumnDto, ImportDto } from '../imports.dto.js';
import { checkItems } from '../items/check-items.js';
import type { Header } from '../reading/header-search.js';
import { questionsAbout } from '../reading/questions.js';
import { excerpt, ofFile, quoted, type Remark } from '../reading/remarks.js';
import { type ReadOptions, readRows } from '../reading/stock-file.js';
import { textOf } from '../reading/table.js';
import type { Check } from './check.js';
import { checkDeliveries } from './deliveries.js';
import { findLeftOut, noteKept, spareDoubtful } from './left-out.js';
import { gatherLines, remarkOnLines } from './lines.js';
import { LocationNames } from './location-names.js';
import { NO_CHANGES, Preview } from './preview.js';
import { stage } from './staging.js';
import { checkUnknownSkus } from './unknown-skus.js';

export interface CheckedFile extends Pick<ImportDto, 'notes' | 'problems' | 'skipped' | 'rejected'> {
  findings: Findings;
  chunks: number;
}

const UNFINISHED = 'SELECT FROM stockhold.imports WHERE finished_at IS NULL LIMIT 1';

/**
 * Checks the rows against each other in the database, so that memory stays flat, and against the stock by a
 * dry run of the import itself. It locks no stock. Its temporary tables last until the transaction ends.
 */
export async function checkFile(
  check: Check,
  header: Header,
  options: ReadOptions,
  engine: Engine,
): Promise<CheckedFile> {
  const { transaction, query, layout, log } = check;
  const names = new LocationNames(await readPlaces(transaction), query);
  const { format, sheet } = header.table;
  const shape = { format, sheet, headerRow: layout.headerRow, columns: columnsOf(header) };
  if (layout.problem) {
    const findings = { ...shape, rows: 0, locations: [], summary: NO_CHANGES, changes: [] };
    return { findings, notes: [], problems: causesOf([layout.problem]), skipped: 0, rejected: 0, chunks: 0 };
  }

  if (query.mode === 'items') {
    await log.add({ problems: [], notes: await notesOnFile(check) });
    const { rows, preview } = await checkItems(check, header, engine);
    const { summary, itemChanges } = preview;
    return {
      findings: { ...shape, rows, locations: [], summary, changes: [], itemChanges },
      notes: log.notes.list(),
      problems: log.problems.list(),
      skipped: rows - preview.applied,
      rejected: await log.rejectedRows(),
      chunks: preview.chunks,
    };
  }

  const file = await readRows(header, options, IMPORT_LIMITS);
  const rows = await stage(check, file, names);
  await checkUnknownSkus(check);
  if (query.mode === 'add') await checkDeliveries(check, rows);
  await log.add({ problems: [], notes: await notesOnFile(check) });
  const differences = await file.differences(await gatherLines(check));
  await remarkOnLines(check, differences.size > 0);
  const missing = await findLeftOut(check);
  await spareDoubtful(check);

  let previewing: Check;
  let preview: Preview;
  do {
    previewing = { ...check, log: await log.forPreview() };
    preview = await Preview.of(previewing, engine);
  } while (await spareDoubtful(previewing));
  await noteKept(previewing);

  const { problems, notes } = previewing.log;
  const met = new Set(problems.list().map(({ code }) => code));
  const questions = questionsAbout(file.unread, {
    layout,
    counting: query.mode === 'set',
    newItems: preview.summary.newItems > 0 || met.has('unknown_sku') || met.has('undated_lot'),
    undatedLots: met.has('undated_lot'),
    located: query.location !== undefined,
    locationNamed: (name) => names.peek(name),
    differences,
  });
  for (const { samples, count } of questions) problems.addSamples(samples, count);
  // One cause is one problem: the unread column is why the lots have no date.
  const asksForDates = questions.some(({ samples }) => samples[0]?.code === 'unread_dates');

  return {
    findings: {
      ...shape,
      // Staging may have found a column of serial numbers or their batches.
      columns: columnsOf(header),
      rows,
      locations: names.understood(),
      summary: { ...preview.summary, missing },
      changes: preview.changes,
    },
    notes: notes.list(),
    problems: problems.list().filter(({ code }) => !(asksForDates && code === 'undated_lot')),
    skipped: rows - preview.applied,
    rejected: await log.rejectedRows(),
    chunks: preview.chunks,
  };
}

function columnsOf({ layout, below }: Header): ImportColumnDto[] {
  return layout.columns.flatMap(({ index, heading, named, field, location }) => {
    const texts = new Set(below.map(({ cells }) => excerpt(textOf(cells[index]), 60)).filter(Boolean));
    return named || texts.size > 0 ? { heading, field, location, samples: [...texts].slice(0, 3) } : [];
  });
}

async function notesOnFile({ transaction, layout, query }: Check): Promise<Remark[]> {
  const notes: Remark[] = [];
  if ((await transaction.query<unknown[]>(UNFINISHED)).length > 0) {
    const message =
      'An earlier import is still being applied, so this file was checked without some of its changes.';
    notes.push(ofFile('earlier_import', message));
  }
  const net = layout.counts.flat().find(({ field }) => field !== 'on_hand');
  if (net && query.mode === 'set') {
    const what =
      net.field === 'available' ? 'held and committed units and safety stock' : 'the units of paid orders';
    const message = `${quoted(net.heading)} leaves out ${what}, so those are added to it.`;
    notes.push(ofFile('net_figure', message, { column: net.heading }));
  }
  return notes;
}
