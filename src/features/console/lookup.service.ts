import { Injectable } from '@nestjs/common';
import { quoted, Refusal } from '../../refusal.js';
import { Database } from '../../platform/database/database.js';
import { labelsByGtin } from '../../store/barcodes.js';
import { type ItemLabel, labelsBySku } from '../../store/items.js';
import { normalised } from '../../platform/validation/validator.js';
import { withoutSymbology } from '../stock/barcode-elements.js';
import { packOf, readBarcode } from '../stock/barcode.js';
import type { Pack } from '../stock/packs.js';
import type { ItemNamesDto, ScanDto } from './lookup.dto.js';

function scanOf(pack: ItemLabel & Partial<Pack>): ScanDto {
  const { sku, name, tracking, lot = null, batch = null, expiresOn = null, units = 1 } = pack;
  return { sku, name, tracking, lot, batch, expiresOn, quantity: units };
}

@Injectable()
export class LookupService {
  constructor(private readonly database: Database) {}

  /** A SKU comes first, since shops print their own labels. */
  async scan(code: string): Promise<ScanDto | Refusal> {
    const { manager } = this.database;
    for (const sku of new Set([code, withoutSymbology(code)].map(normalised))) {
      const [labelled] = await labelsBySku(manager, [sku]);
      if (labelled) return scanOf(labelled);
    }

    const barcode = readBarcode(code);
    if (typeof barcode === 'string') {
      const asBarcode = /^([\]\d(\p{Cc}]|https?:)/iu.test(code) ? `, and as a barcode it ${barcode}` : '';
      return new Refusal('unknown_sku', `No item has the SKU ${quoted(code)}${asBarcode}.`);
    }
    const pack = packOf(barcode, await labelsByGtin(manager, barcode.gtins));
    return pack instanceof Refusal ? pack : scanOf(pack);
  }

  async names(skus: string[]): Promise<ItemNamesDto> {
    const items = await labelsBySku(this.database.manager, skus);
    return { data: items.map(({ sku, name }) => ({ sku, name })) };
  }
}
