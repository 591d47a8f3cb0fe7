import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { keyIn, type Page, pageOf } from '../../platform/http/page.js';
import { findMovements } from '../../store/ledger.js';
import type { MovementDto, MovementsQuery } from './ledger.dto.js';

@Injectable()
export class LedgerService {
  constructor(private readonly database: Database) {}

  /** Newest first. */
  async list({ cursor, limit, ...filters }: MovementsQuery): Promise<Page<MovementDto>> {
    const before = Number(keyIn(cursor, ['number'])?.[0] ?? Number.MAX_SAFE_INTEGER);
    const rows = await findMovements(this.database.manager, filters, before, limit + 1);
    const movements = rows.map(({ id, at, ...rest }) => ({ id, createdAt: at.toISOString(), ...rest }));
    return pageOf(movements, limit, (movement) => [movement.id]);
  }
}
