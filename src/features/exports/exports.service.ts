import type { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { quoted, Refusal } from '../../refusal.js';
import { LIMITS } from '../../limits.js';
import { Database } from '../../platform/database/database.js';
import { Failure } from '../../platform/failure.js';
import type { Page, PageQuery } from '../../platform/http/page.js';
import { numbersOf } from '../../store/lists.js';
import { type StockRow, stockRows } from '../../store/stock-rows.js';
import { LedgerService } from '../stock/ledger.service.js';
import type { LotParams } from '../stock/lots.dto.js';
import { LotsService } from '../stock/lots.service.js';
import { csvOf } from './csv.js';
import type { LedgerExportQuery, StockExportQuery } from './exports.dto.js';

async function* pagesOf<Row>(
  list: (page: PageQuery) => Promise<Page<Row> | Refusal>,
): AsyncGenerator<Row[], void> {
  let cursor: string | undefined;
  do {
    const page = await list({ cursor, limit: LIMITS.pageSize });
    if (page instanceof Refusal) throw Failure.of(page);
    yield page.data;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

/** Each export reads a page at a time, so a slow download holds neither memory nor a transaction. */
@Injectable()
export class ExportsService {
  constructor(
    private readonly database: Database,
    private readonly movements: LedgerService,
    private readonly lots: LotsService,
  ) {}

  stock({ location }: StockExportQuery): Promise<Readable> {
    return csvOf(
      {
        sku: 'sku',
        name: 'name',
        location: 'location',
        lot: 'lot',
        expires_on: 'expiresOn',
        on_hand: 'onHand',
        as_of: 'asOf',
        status: 'status',
      },
      this.stockPages(location),
    );
  }

  ledger(filters: LedgerExportQuery): Promise<Readable> {
    const { sku, lot, location, reservationId } = filters;
    const given = Object.entries({ sku, lot, location, reservationId }).filter(
      ([, value]) => value !== undefined,
    );
    return csvOf(
      {
        id: 'id',
        created_at: 'createdAt',
        kind: 'kind',
        sku: 'sku',
        location: 'location',
        lot: 'lot',
        delta: 'delta',
        held_delta: 'heldDelta',
        committed_delta: 'committedDelta',
        client: 'client',
        reservation_id: 'reservationId',
        cause_id: 'causeId',
        reason: 'reason',
        reference: 'reference',
        note: 'note',
      },
      pagesOf((page) => this.movements.list({ ...Object.fromEntries(given), ...page })),
    );
  }

  trace(lot: LotParams): Promise<Readable> {
    return csvOf(
      {
        reservation_id: 'reservationId',
        reference: 'reference',
        status: 'status',
        quantity: 'quantity',
        fulfilled: 'fulfilled',
        returned: 'returned',
      },
      pagesOf((page) => this.lots.trace(lot, page)),
    );
  }

  private async *stockPages(location: string | undefined): AsyncGenerator<StockRow[], void> {
    if (!(await numbersOf(this.database.manager, { location })))
      throw new Failure('unknown_location', `No location has the code ${quoted(location!)}.`);
    yield* stockRows(this.database.manager, location);
  }
}
