import type { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { ENGINE_APPLICATION } from '../../platform/database/begin.js';
import { MAIN_LOCATION } from '../../inventory/records.js';
import { quoted, Refusal } from '../../refusal.js';
import { LIMITS } from '../../limits.js';
import { Database } from '../../platform/database/database.js';
import { Failure } from '../../platform/failure.js';
import type { Page, PageQuery } from '../../platform/http/page.js';
import { LedgerService } from '../stock/ledger.service.js';
import type { LotParams } from '../stock/lots.dto.js';
import { LotsService } from '../stock/lots.service.js';
import { csvOf } from './csv.js';
import type { LedgerExportQuery, StockExportQuery } from './exports.dto.js';

interface StockRow {
  sku: string;
  name: string | null;
  location: string;
  lot: string;
  expiresOn: string | null;
  onHand: number;
  asOf: Date;
}

// A batch stamps its movements before it commits. Every movement up to this instant has been committed,
// so importing the file again cannot undo a shipment that was in flight while it was written.
const SETTLED_AT = `
  SELECT stockhold.clock() - coalesce(clock_timestamp() - min(xact_start), '0') - interval '1 ms' AS at
  FROM pg_stat_activity WHERE datname = current_database() AND application_name = '${ENGINE_APPLICATION}'`;

// Lots that have run out are left out; they would soon be most of the file.
const BALANCES = `
  SELECT b.sku, i.name, b.location, b.lot, nullif(b.expires_on, 'infinity') AS "expiresOn", b.on_hand AS "onHand",
         greatest($1::timestamptz, b.moved_at, b.counted_at) AS "asOf"
  FROM stockhold.balances b, LATERAL (SELECT name, tracking, components FROM stockhold.items WHERE sku = b.sku OFFSET 0) i
  WHERE (b.sku, b.lot, b.location) > ($2, $3, $4) AND ($5::text IS NULL OR b.location = $5)
    AND (b.on_hand > 0 OR (b.lot = '' AND i.tracking = 'none' AND i.components IS NULL))
  ORDER BY b.sku, b.lot, b.location LIMIT ${LIMITS.pageSize}`;

const NEVER_STOCKED = `
  SELECT sku, name, '${MAIN_LOCATION}' AS location, '' AS lot, NULL AS "expiresOn", 0 AS "onHand", $1::timestamptz AS "asOf"
  FROM stockhold.items i
  WHERE sku > $2 AND tracking = 'none' AND components IS NULL
    AND NOT EXISTS (SELECT FROM stockhold.balances b WHERE b.sku = i.sku OFFSET 0)
  ORDER BY sku LIMIT ${LIMITS.pageSize}`;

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
    const { database } = this;
    if (location !== undefined) {
      const found = await database.query<unknown[]>('SELECT FROM stockhold.locations WHERE code = $1', [
        location,
      ]);
      if (found.length === 0)
        throw new Failure('unknown_location', `No location has the code ${quoted(location)}.`);
    }
    const [{ at }] = await database.query<[{ at: Date }]>(SETTLED_AT);
    yield* keyed(({ sku, lot, location: place }) =>
      database.query(BALANCES, [at, sku, lot, place, location]),
    );
    if (location === undefined) yield* keyed(({ sku }) => database.query(NEVER_STOCKED, [at, sku]));
  }
}

type StockKey = Pick<StockRow, 'sku' | 'lot' | 'location'>;

async function* keyed(after: (last: StockKey) => Promise<StockRow[]>): AsyncGenerator<StockRow[], void> {
  let last: StockKey | undefined = { sku: '', lot: '', location: '' };
  while (last) {
    const rows: StockRow[] = await after(last);
    yield rows;
    last = rows[LIMITS.pageSize - 1];
  }
}
