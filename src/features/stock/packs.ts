import { dayOf } from '../../dates.js';
import { LIMITS } from '../../limits.js';
import type { Database } from '../../platform/database/database.js';
import { invalidField, Refusal } from '../../refusal.js';
import { labelsByGtin } from '../../store/barcodes.js';
import { packOf, readBarcode } from './barcode.js';

interface Goods {
  lot?: string | null;
  batch?: string | null;
  expiresOn?: string | null;
}

/** What a request's line names. Its figure counts packs of `units` each. */
export interface Pack extends Goods {
  sku: string;
  units: number;
}

/** One for each of a request's `lines`, which name their goods by SKU or by barcode. */
export async function packsOf(
  database: Database,
  lines: readonly (Goods & { sku?: string; barcode?: string })[],
): Promise<Pack[] | Refusal> {
  const scans = lines.map(({ barcode }) => (barcode === undefined ? undefined : readBarcode(barcode)));
  const labels = await labelsByGtin(
    database.manager,
    scans.flatMap((scan) => (typeof scan === 'object' ? scan.gtins : [])),
  );
  const packs: Pack[] = [];
  for (const [index, { sku, lot, batch, expiresOn }] of lines.entries()) {
    const [path, scan] = [`lines[${index}]`, scans[index]];
    if (scan === undefined) {
      if (sku === undefined) return invalidField(`${path}.sku`, 'is required, unless there is a barcode');
      packs.push({ sku, lot, batch, expiresOn, units: 1 });
      continue;
    }
    if (typeof scan === 'string') return invalidField(`${path}.barcode`, scan);
    const scanned = packOf(scan, labels);
    if (scanned instanceof Refusal) return scanned;
    if (sku !== undefined || (scanned.lot && lot !== undefined))
      return invalidField(path, 'must not repeat what its barcode gives');
    if (scanned.expiresOn && expiresOn !== undefined && dayOf(expiresOn ?? '') !== dayOf(scanned.expiresOn))
      return invalidField(`${path}.expiresOn`, `contradicts its barcode, which gives ${scanned.expiresOn}`);
    if (scanned.batch && batch && batch !== scanned.batch)
      return invalidField(`${path}.batch`, `contradicts its barcode, which gives ${scanned.batch}`);
    packs.push({
      sku: scanned.sku,
      lot: scanned.lot ?? lot,
      batch: scanned.batch ?? batch,
      expiresOn: scanned.expiresOn ?? expiresOn,
      units: scanned.units,
    });
  }
  return packs;
}

/** The units in so many packs, for the line at `index`. */
export function unitsIn({ units }: Pack, packs: number, index: number): number | Refusal {
  if (Math.abs(units * packs) <= LIMITS.quantity) return units * packs;
  return invalidField(
    `lines[${index}]`,
    `counts packs of ${units}, which come to more than ${LIMITS.quantity} units`,
  );
}
