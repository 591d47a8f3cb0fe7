import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { judgePack, type Verdict } from '../../inventory/commands/judge-pack.js';
import type { Caller } from '../../platform/http/route.js';
import { quoted, Refusal } from '../../refusal.js';
import { Database } from '../../platform/database/database.js';
import { labelsByGtin } from '../../store/barcodes.js';
import { type ItemLabel, labelsBySku } from '../../store/items.js';
import { normalised } from '../../platform/validation/validator.js';
import { withoutSymbology } from '../stock/barcode-elements.js';
import { packOf, readBarcode } from '../stock/barcode.js';
import type { Pack } from '../stock/packs.js';
import type { ItemNamesDto, ScanDto, ScanQuery } from './lookup.dto.js';

type Identified = Omit<ScanDto, keyof Verdict>;

function scanOf(pack: ItemLabel & Partial<Pack>): Identified {
  const { sku, name, tracking, lot = null, batch = null, expiresOn = null, units = 1 } = pack;
  return { sku, name, tracking, lot, batch, expiresOn, quantity: units };
}

@Injectable()
export class LookupService {
  constructor(
    private readonly database: Database,
    private readonly engine: Engine,
  ) {}

  async scan({ code, location }: ScanQuery, caller: Caller): Promise<ScanDto | Refusal> {
    const pack = await this.identify(code);
    if (pack instanceof Refusal) return pack;
    const verdict = await this.engine.run(judgePack(pack, location), caller);
    return verdict instanceof Refusal ? verdict : { ...pack, ...verdict.result };
  }

  /** A SKU comes first, since shops print their own labels. */
  private async identify(code: string): Promise<Identified | Refusal> {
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
