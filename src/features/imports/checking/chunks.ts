import type { ChunkLine } from '../../../inventory/commands/import-chunk.js';
import { LOT_STATUSES } from '../../../inventory/records.js';
import { readAllocatedAt } from '../../../store/import-reads.js';
import { IMPORT_LIMITS } from '../import-limits.js';
import type { CountField } from '../reading/column-names.js';
import type { Check } from './check.js';
import { pagesOf } from './pages.js';

/** As one JSON value, which is parsed several times faster than as many columns. */
type Line = [
  row: number | null,
  weight: number,
  sku: string,
  location: string,
  lot: string,
  expiresOn: string | null,
  quantity: number | null,
  asOf: number | null,
  hasLots: boolean | null,
  name: string | null,
  undated: boolean | null,
  status: number | null,
  basis: Exclude<CountField, 'on_hand'> | '',
  committed: number | null,
  cells: string,
  batch: string,
];

const AS_OF = 'floor(extract(epoch FROM as_of) * 1000)';
const IN_ORDER = `
  SELECT json_build_array(row_number, weight, sku, location, lot, expires_on, quantity, ${AS_OF}, has_lots, name,
                          undated, status, basis, committed, cells, batch) AS line
  FROM (
    SELECT row_number, weight, sku, location, lot, expires_on, quantity, as_of, has_lots, name,
           undated, status, basis, committed, cells, batch
    FROM lines WHERE fault IS NULL
    UNION ALL
    SELECT NULL, 0, sku, location, lot, NULL, 0, as_of, NULL, NULL, NULL, NULL, '', NULL, '', '' FROM left_out WHERE emptied
    ORDER BY sku, lot) sorted`;

const { chunkLines } = IMPORT_LIMITS;

/** A dry run does not see the chunks before it, so an item's lines stay together if they can, and else a lot's. */
function isFull(chunk: Line[], [, , sku, , lot]: Line): boolean {
  if (chunk.length < chunkLines) return false;
  const last = chunk.at(-1)!;
  return sku !== last[2] || chunk.length >= (lot === last[4] ? 2.5 : 1.5) * chunkLines;
}

/** The file's lines and the balances that it empties, as the rules take them. */
export async function* chunksOf(check: Check): AsyncGenerator<ChunkLine[]> {
  let chunk: Line[] = [];
  for await (const page of pagesOf<{ line: Line }>(check.transaction, IN_ORDER, chunkLines)) {
    for (const { line } of page) {
      if (isFull(chunk, line)) {
        yield await prepared(check, chunk);
        chunk = [];
      }
      chunk.push(line);
    }
  }
  if (chunk.length > 0) yield await prepared(check, chunk);
}

async function prepared(check: Check, lines: Line[]): Promise<ChunkLine[]> {
  const { query, layout } = check;
  const counting = query.mode === 'set';
  const onHand = counting ? await onHandOf(check, lines) : undefined;
  const chunk = lines.map((line): ChunkLine => {
    const [
      row,
      weight,
      sku,
      location,
      lot,
      date,
      quantity,
      asOf,
      hasLots,
      name,
      undated,
      status,
      basis,
      ,
      cells,
      batch,
    ] = line;
    const figure = onHand?.get(line) ?? quantity;
    const tracking = query.createItems && row !== null ? (batch ? 'serial' : hasLots ? 'lot' : 'none') : null;
    const made: ChunkLine = [
      row,
      weight,
      sku,
      location,
      lot,
      date,
      figure,
      asOf,
      tracking,
      (tracking && name) || null,
    ];
    if (lot && !date && !undated && row !== null) (made[10] ??= {}).needsDate = true;
    if (batch) (made[10] ??= {}).batch = batch;
    if (status !== null) (made[10] ??= {}).status = LOT_STATUSES[status];
    if (counting && basis === 'available' && quantity !== null) (made[10] ??= {}).available = quantity;
    if (row !== null && (layout.counts.length > 1 || cells.includes(' '))) {
      (made[10] ??= {}).cells = cells
        .split(' ')
        .map((cell) => cell.split(',').map(Number) as [number, number]);
    }
    return made;
  });
  // Deliveries go by time. Falls come first, so that a serial number can move, and new lots keep the file's order.
  const rises = (line: ChunkLine) => Number((line[6] ?? 0) > 0);
  return chunk.sort(
    (a, b) =>
      (counting ? 0 : (a[7] ?? Infinity) - (b[7] ?? Infinity)) ||
      rises(a) - rises(b) ||
      (a[0] ?? 0) - (b[0] ?? 0),
  );
}

/**
 * On hand, for the figures that are net of orders. They go by what was allocated when they were true: taking
 * it as it is now would count a later hold twice, once as available, and so invent stock.
 */
async function onHandOf({ transaction }: Check, lines: Line[]): Promise<Map<Line, number>> {
  const net = lines.filter((line) => line[6] !== null && (line[12] !== '' || line[13] !== null));
  if (net.length === 0) return new Map();
  const asked = net.map(([, , sku, location, lot, , , asOf]) => ({
    sku,
    lot,
    location,
    at: new Date(asOf!),
  }));
  const allocated = new Map((await readAllocatedAt(transaction, asked)).map((it) => [it.index, it]));
  return new Map(
    net.map((line, index) => {
      const { held, committed } = allocated.get(index) ?? { held: 0, committed: 0 };
      const [quantity, basis, soldThere] = [line[6]!, line[12], line[13] ?? 0];
      if (basis !== '') return [line, quantity + committed + (basis === 'available' ? held : 0)];
      // Units of orders that only the other system knows would be sold a second time.
      return [line, Math.max(0, quantity - Math.max(0, soldThere - committed))];
    }),
  );
}
