import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { review } from '../../inventory/commands/review.js';
import { Database } from '../../platform/database/database.js';
import { Reports } from '../../platform/database/reports.js';
import { findDiscrepancies, repairCounters } from '../../store/audit.js';
import type { AuditDto } from './ledger.dto.js';

@Injectable()
export class AuditService {
  constructor(
    private readonly engine: Engine,
    private readonly database: Database,
    private readonly reports: Reports,
  ) {}

  async audit(): Promise<AuditDto> {
    const problems = await this.reports.run(findDiscrepancies);
    return { ok: problems.length === 0, problems };
  }

  /** Returns the audit that follows, and the SKUs that it went through. */
  async repair(): Promise<AuditDto & { repaired: string[] }> {
    const repaired = new Set<string>();
    for (;;) {
      const audit = await this.audit();
      const skus = new Set(audit.problems.map((it) => it.sku).filter((sku) => !repaired.has(sku)));
      if (skus.size === 0) return { ok: audit.ok, problems: audit.problems, repaired: [...repaired] };
      for (const sku of skus) {
        await repairCounters(this.database.manager, sku);
        // Restored units may cover a shortfall, or cross a level.
        await this.engine.result(review([{ sku }]));
        repaired.add(sku);
      }
    }
  }
}
