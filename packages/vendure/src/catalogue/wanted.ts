import { GlobalSettings, type ID, ProductVariant } from '@vendure/core';
import type { EntityManager } from 'typeorm';
import type { ItemLink } from '../entities.js';

/** A variant as Stockhold should know it. */
export interface Wanted {
  variantId: string;
  sku: string;
  tracked: boolean;
  name: string;
  threshold: number;
  deleted: boolean;
}

const SKU_LENGTH = 128;
const NAME_LENGTH = 500;

/** As Stockhold stores it. */
export const normalised = (sku: string): string => sku.trim().normalize('NFC');

export const isInUse = ({ tracked, deleted }: Wanted): boolean => tracked && !deleted;

/** The variants with these ids, or with these SKUs, or all of them. */
export async function readWanted(
  db: EntityManager,
  which: { ids?: ID[]; skus?: string[] } = {},
): Promise<Wanted[]> {
  // Vendure marks these two as replaced by the channel's, but its own stock check still goes by them.
  const [settings]: { outOfStockThreshold: number; trackInventory: boolean }[] = await db.find(
    GlobalSettings,
    { order: { createdAt: 'ASC' }, take: 1 },
  );
  const query = db
    .createQueryBuilder(ProductVariant, 'variant')
    .leftJoin('variant.translations', 'text')
    .select(
      ['id', 'sku', 'deletedAt', 'trackInventory', 'outOfStockThreshold', 'useGlobalOutOfStockThreshold'].map(
        (column) => `variant.${column}`,
      ),
    )
    .addSelect(['text.id', 'text.name'])
    .orderBy({ 'variant.id': 'ASC', 'text.createdAt': 'ASC', 'text.id': 'ASC' });
  if (which.ids) query.where('variant.id = ANY(:ids)', which);
  if (which.skus) query.where(`normalize(btrim(variant.sku, E' \\t\\r\\n\\u00a0')) = ANY(:skus)`, which);
  return (await query.getMany()).map((variant) => {
    const flag: string = variant.trackInventory;
    const { outOfStockThreshold } = variant.useGlobalOutOfStockThreshold ? settings! : variant;
    return {
      variantId: String(variant.id),
      sku: normalised(variant.sku),
      tracked: flag === 'TRUE' || (flag === 'INHERIT' && settings!.trackInventory),
      name: (variant.translations[0]?.name ?? '').trim().slice(0, NAME_LENGTH).toWellFormed(),
      threshold: outOfStockThreshold,
      deleted: variant.deletedAt !== null,
    };
  });
}

/** Whether Stockhold has to be told anything. */
export function differs(wanted: Wanted, link: ItemLink | undefined): boolean {
  if (!link?.tracked) return isInUse(wanted);
  const { told, sku } = link;
  if (!told || !wanted.tracked || told.deleted !== wanted.deleted) return true;
  return (
    !wanted.deleted &&
    (sku !== wanted.sku || told.name !== wanted.name || told.threshold !== wanted.threshold)
  );
}

/** Why the SKU cannot name an item. `namesakes` are the variants in use that have it. */
export function skuProblem({ sku, variantId }: Wanted, namesakes: Wanted[] = []): string | null {
  if (sku === '') return 'Its SKU is empty.';
  if (sku.length > SKU_LENGTH || /[\p{Cc}\p{Cs}]|^\.{1,2}$/u.test(sku))
    return `Its SKU is over ${SKU_LENGTH} characters long, holds a control character, or is only dots.`;
  const others = namesakes.filter((it) => it.variantId !== variantId).map((it) => it.variantId);
  return others.length > 0
    ? `Its SKU ${JSON.stringify(sku)} is also that of variant ${others.slice(0, 5).join(', ')}.`
    : null;
}

export const bySku = (variants: Wanted[]): Map<string, Wanted[]> =>
  Map.groupBy(variants.filter(isInUse), (it) => it.sku);
