import type { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { Failure } from '../../platform/failure.js';
import { invalidField, quoted } from '../../refusal.js';
import { ITEMS_TABLE } from '../../store/item-rows.js';
import { findMovementLines, LEDGER_COLUMNS } from '../../store/ledger.js';
import { numbersOf } from '../../store/lists.js';
import { traceTable } from '../../store/traces.js';
import { findSettledAt, pastStock, presentStock } from '../../store/stock-rows.js';
import { summaryTable } from '../../store/summary.js';
import type { MovementFiltersDto, SummaryFiltersDto } from '../stock/ledger.dto.js';
import { LedgerService } from '../stock/ledger.service.js';
import { notFound } from '../stock/lots.service.js';
import { CsvFiles } from './csv.js';
import type { StockExportQuery, TraceQuery } from './exports.dto.js';

@Injectable()
export class ExportsService {
  constructor(
    private readonly database: Database,
    private readonly files: CsvFiles,
    private readonly movements: LedgerService,
  ) {}

  async stock({ location, asOf }: StockExportQuery): Promise<Readable> {
    const { manager } = this.database;
    const numbers = await numbersOf(manager, { location });
    if (!numbers) throw new Failure('unknown_location', `No location has the code ${quoted(location!)}.`);
    if (asOf === undefined) {
      const table = presentStock(await findSettledAt(manager), numbers.location);
      return this.files.whole(() => Promise.resolve(table));
    }
    const now = await this.database.now();
    if (Date.parse(asOf) > now.getTime())
      throw Failure.of(invalidField('asOf', `must not be in the future; it is now ${now.toISOString()}`));
    const { to } = await this.movements.periodOf({ to: asOf });
    return this.files.whole((database) => pastStock(database, to!, numbers.location));
  }

  items(): Promise<Readable> {
    return this.files.whole(() => Promise.resolve(ITEMS_TABLE));
  }

  async ledger(query: MovementFiltersDto): Promise<Readable> {
    const filters = { ...query, ...(await this.movements.periodOf(query)) };
    return this.files.paged(
      LEDGER_COLUMNS,
      (before, count) => (database) => findMovementLines(database, filters, before, count),
    );
  }

  async summary(query: SummaryFiltersDto): Promise<Readable> {
    const filters = { ...query, ...(await this.movements.periodOf(query)) };
    return this.files.whole((database) => summaryTable(database, filters));
  }

  async trace({ sku, lot, batch }: TraceQuery): Promise<Readable> {
    if ((lot === undefined) === (batch === undefined))
      throw Failure.of(invalidField('lot', 'or "batch" is required, and not both'));
    const traced = lot === undefined ? { sku, batch: batch! } : { sku, lot };
    return this.files.whole(async (database) => {
      const table = await traceTable(database, traced);
      if (!table) throw Failure.of(notFound(traced));
      return table;
    });
  }
}
