import { Injectable } from '@nestjs/common';
import { LIMITS } from '../../limits.js';
import { Database } from '../../platform/database/database.js';
import { Reports } from '../../platform/database/reports.js';
import { Failure } from '../../platform/failure.js';
import { keyIn, type Page, pageOf } from '../../platform/http/page.js';
import { invalidField } from '../../refusal.js';
import { outwait, stampingBefore } from '../../store/in-flight.js';
import type { Period } from '../../store/ledger-spans.js';
import { findMovements } from '../../store/ledger.js';
import { findSummary } from '../../store/summary.js';
import type {
  MovementDto,
  MovementsQuery,
  SummaryDto,
  SummaryFiltersDto,
  SummaryQuery,
} from './ledger.dto.js';

@Injectable()
export class LedgerService {
  constructor(
    private readonly database: Database,
    private readonly reports: Reports,
  ) {}

  /** Newest first. */
  async list({ cursor, limit, ...query }: MovementsQuery): Promise<Page<MovementDto>> {
    const before = Number(keyIn(cursor, ['number'])?.[0] ?? Number.MAX_SAFE_INTEGER);
    const filters = { ...query, ...(await this.periodOf(query)) };
    const rows = await this.reports.list((database) => findMovements(database, filters, before, limit + 1));
    const movements = rows.map(({ id, at, ...rest }) => ({ id, createdAt: at.toISOString(), ...rest }));
    return pageOf(movements, limit, (movement) => [movement.id]);
  }

  /** In order of SKU. */
  async summary({ cursor, limit, ...query }: SummaryQuery): Promise<Page<SummaryDto>> {
    const after = keyIn(cursor, ['name'])?.[0] ?? '';
    const filters = { ...query, ...(await this.periodOf(query)) };
    const rows = await this.reports.run((database) => findSummary(database, filters, after, limit + 1));
    const items = rows.map(({ sku, opening, closing, ...changes }) => ({ sku, opening, changes, closing }));
    return pageOf(items, limit, ({ sku }) => [sku]);
  }

  /** Waits for whatever was recorded in the period and is still being committed, so that a past one never changes. */
  async periodOf(
    query: Pick<SummaryFiltersDto, 'from' | 'to'>,
  ): Promise<Record<keyof Period, number | undefined>> {
    const [from, to] = [query.from, query.to].map((it) => (it === undefined ? it : Date.parse(it)));
    if (to === undefined) return { from, to };
    if (to < (from ?? 0)) throw Failure.of(invalidField('to', 'must not be before from'));
    if (await outwait(this.database.manager, stampingBefore(to), LIMITS.listSeconds * 1000))
      return { from, to };
    throw new Failure('unavailable', 'A change of stock in this period is still being committed.');
  }
}
