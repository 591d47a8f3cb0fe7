import type { AdjustmentLine, Change } from '../../inventory/commands/adjust.js';
import { invalidField, Refusal } from '../../refusal.js';
import type { Database } from '../../platform/database/database.js';
import { packsOf, unitsIn } from './packs.js';
import type { AdjustmentLineDto } from './stock.dto.js';

function changeOf({ delta, setTo, expected, asOf }: AdjustmentLineDto, path: string): Change | Refusal {
  if (setTo === undefined) {
    if (delta === undefined) return invalidField(path, 'needs "delta" or "setTo"');
    return expected === undefined && asOf === undefined
      ? { delta }
      : invalidField(path, 'takes "expected" and "asOf" only with "setTo"');
  }
  if (delta !== undefined) return invalidField(path, 'takes "delta" or "setTo", not both');
  if (expected !== undefined && asOf === undefined) return { setTo, expected };
  if (asOf !== undefined && expected === undefined) return { setTo, asOf: Date.parse(asOf) };
  return invalidField(
    path,
    'needs either "expected" or "asOf" with "setTo", so that the count cannot undo a sale',
  );
}

/** Checks the fields that depend on each other, and turns barcodes into SKUs, lots and dates. */
export async function adjustmentLinesOf(
  database: Database,
  request: AdjustmentLineDto[],
): Promise<AdjustmentLine[] | Refusal> {
  const packs = await packsOf(database, request);
  if (packs instanceof Refusal) return packs;
  const lines: AdjustmentLine[] = [];
  for (const [index, line] of request.entries()) {
    const pack = packs[index]!;
    const change = changeOf(line, `lines[${index}]`);
    if (change instanceof Refusal) return change;
    // `expected` is what was on hand, so it is in units already.
    const units = unitsIn(pack, 'delta' in change ? change.delta : change.setTo, index);
    if (units instanceof Refusal) return units;
    const { sku, lot, batch, expiresOn } = pack;
    const inUnits = 'delta' in change ? { delta: units } : { ...change, setTo: units };
    lines.push({ sku, location: line.location, lot, batch, expiresOn, ...inUnits });
  }
  return lines;
}
