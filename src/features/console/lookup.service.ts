import { Injectable } from '@nestjs/common';
import { In, Raw } from 'typeorm';
import { quoted, Refusal } from '../../refusal.js';
import { Database } from '../../platform/database/database.js';
import { ItemEntity } from '../../store/entities.js';
import { normalised } from '../../platform/validation/validator.js';
import { type Barcode, readBarcode } from '../stock/barcode.js';
import type { ItemNamesDto, ScanDto } from './lookup.dto.js';

function scanOf({ sku, name, tracking }: ItemEntity, barcode?: Barcode): ScanDto {
  const lot = { none: undefined, lot: barcode?.lot, serial: barcode?.serial }[tracking];
  const expiresOn = tracking === 'none' ? undefined : barcode?.expiresOn;
  return { sku, name, tracking, lot: lot ?? null, expiresOn: expiresOn ?? null };
}

@Injectable()
export class LookupService {
  constructor(private readonly database: Database) {}

  /** A SKU comes first, since shops print their own labels. */
  async scan(code: string): Promise<ScanDto | Refusal> {
    const { manager } = this.database;
    const labelled = await manager.findOneBy(ItemEntity, { sku: normalised(code) });
    if (labelled) return scanOf(labelled);

    const barcode = readBarcode(code);
    if (typeof barcode === 'string') {
      const asBarcode = /^[\]\d(\p{Cc}]/u.test(code) ? `, and as a barcode it ${barcode}` : '';
      return new Refusal('unknown_sku', `No item has the SKU ${quoted(code)}${asBarcode}.`);
    }
    const { gtin } = barcode;
    const item = await manager.findOneBy(ItemEntity, {
      gtin: Raw((column) => `${column} IS NOT NULL AND lpad(${column}, 14, '0') = :gtin`, { gtin }),
    });
    return item ? scanOf(item, barcode) : new Refusal('unknown_sku', `No item has the GTIN ${gtin}.`);
  }

  async names(skus: string[]): Promise<ItemNamesDto> {
    const select = { sku: true, name: true };
    return { data: await this.database.manager.find(ItemEntity, { select, where: { sku: In(skus) } }) };
  }
}
