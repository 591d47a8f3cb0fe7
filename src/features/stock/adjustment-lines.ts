import { dayOf } from '../../dates.js';
import { LIMITS } from '../../limits.js';
import type { AdjustmentLine, Change } from '../../inventory/commands/adjust.js';
import { invalidField, Refusal } from '../../refusal.js';
import type { Database } from '../../platform/database/database.js';
import { labelsByGtin } from '../../store/items.js';
import { itemOf, readBarcode, trackedBy } from './barcode.js';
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

/** With a barcode that has a count, a line's figure is in packs. `expected` is what was on hand, so in units. */
function inUnits(change: Change, count: number, path: string): Change | Refusal {
  const units = count * ('delta' in change ? change.delta : change.setTo);
  if (Math.abs(units) > LIMITS.quantity)
    return invalidField(path, `counts packs of ${count}, which come to more than ${LIMITS.quantity} units`);
  return 'delta' in change ? { delta: units } : { ...change, setTo: units };
}

/** Checks the fields that depend on each other, and turns barcodes into SKUs, lots and dates. */
export async function adjustmentLinesOf(
  database: Database,
  request: AdjustmentLineDto[],
): Promise<AdjustmentLine[] | Refusal> {
  const scans = request.map(({ barcode }) => (barcode === undefined ? undefined : readBarcode(barcode)));
  const items = await labelsByGtin(
    database.manager,
    scans.flatMap((scan) => (typeof scan === 'object' ? scan.gtins : [])),
  );
  const lines: AdjustmentLine[] = [];
  for (const [index, line] of request.entries()) {
    const [path, scan] = [`lines[${index}]`, scans[index]];
    const change = changeOf(line, path);
    if (change instanceof Refusal) return change;
    const { sku, location, lot, expiresOn } = line;
    if (scan === undefined) {
      if (sku === undefined) return invalidField(`${path}.sku`, 'is required, unless there is a barcode');
      lines.push({ sku, location, lot, expiresOn, ...change });
      continue;
    }
    if (typeof scan === 'string') return invalidField(`${path}.barcode`, scan);
    const item = itemOf(scan, items);
    if (item instanceof Refusal) return item;
    const scanned = trackedBy(item.tracking, scan);
    if (sku !== undefined || (scanned.lot && lot !== undefined))
      return invalidField(path, 'must not repeat what its barcode gives');
    if (scanned.expiresOn && expiresOn !== undefined && dayOf(expiresOn ?? '') !== dayOf(scanned.expiresOn))
      return invalidField(`${path}.expiresOn`, `contradicts its barcode, which gives ${scanned.expiresOn}`);
    const units = inUnits(change, scan.count ?? 1, path);
    if (units instanceof Refusal) return units;
    lines.push({
      sku: item.sku,
      location,
      lot: scanned.lot ?? lot,
      expiresOn: scanned.expiresOn ?? expiresOn,
      ...units,
    });
  }
  return lines;
}
