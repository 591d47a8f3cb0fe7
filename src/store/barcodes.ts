import type { EntityManager } from 'typeorm';
import type { ItemLabel } from './items.js';

/** `quantity` is the units in the pack that bears the barcode. */
export type PackLabel = ItemLabel & { quantity: number };

/** By GTINs of 14 digits. */
export async function labelsByGtin(
  database: EntityManager,
  gtins: string[],
): Promise<Map<string, PackLabel>> {
  if (gtins.length === 0) return new Map();
  const packs = await database.query<(PackLabel & { gtin: string })[]>(
    `SELECT i.sku, i.name, i.tracking, code.quantity, code.gtin
     FROM stockhold.barcodes code JOIN stockhold.items i ON i.id = code.item_id WHERE code.gtin = ANY ($1)`,
    [gtins],
  );
  return new Map(packs.map((pack) => [pack.gtin, pack]));
}
