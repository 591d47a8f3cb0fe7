import { Injectable } from '@nestjs/common';
import { In, Raw } from 'typeorm';
import { gtin14 } from '../../inventory/commands/put-item.js';
import { quoted, Refusal } from '../../refusal.js';
import { Database } from '../../platform/database/database.js';
import { ItemEntity } from '../../store/entities.js';
import { normalised } from '../../platform/validation/validator.js';
import { withoutSymbology } from '../stock/barcode-elements.js';
import { type Barcode, itemOf, readBarcode, trackedBy } from '../stock/barcode.js';
import type { ItemNamesDto, ScanDto } from './lookup.dto.js';

function scanOf({ sku, name, tracking }: ItemEntity, barcode: Partial<Barcode> = {}): ScanDto {
  const { lot = null, batch = null, expiresOn = null } = trackedBy(tracking, barcode);
  return { sku, name, tracking, lot, batch, expiresOn, quantity: barcode.count ?? 1 };
}

@Injectable()
export class LookupService {
  constructor(private readonly database: Database) {}

  /** A SKU comes first, since shops print their own labels. */
  async scan(code: string): Promise<ScanDto | Refusal> {
    const { manager } = this.database;
    for (const sku of new Set([code, withoutSymbology(code)].map(normalised))) {
      const labelled = await manager.findOneBy(ItemEntity, { sku });
      if (labelled) return scanOf(labelled);
    }

    const barcode = readBarcode(code);
    if (typeof barcode === 'string') {
      const asBarcode = /^([\]\d(\p{Cc}]|https?:)/iu.test(code) ? `, and as a barcode it ${barcode}` : '';
      return new Refusal('unknown_sku', `No item has the SKU ${quoted(code)}${asBarcode}.`);
    }
    const { gtins } = barcode;
    const items = await manager.findBy(ItemEntity, {
      gtin: Raw((column) => `${column} IS NOT NULL AND lpad(${column}, 14, '0') = ANY (:gtins)`, { gtins }),
    });
    const item = itemOf(barcode, new Map(items.map((it) => [gtin14(it.gtin!), it])));
    return item instanceof Refusal ? item : scanOf(item, barcode);
  }

  async names(skus: string[]): Promise<ItemNamesDto> {
    const select = { sku: true, name: true };
    return { data: await this.database.manager.find(ItemEntity, { select, where: { sku: In(skus) } }) };
  }
}
