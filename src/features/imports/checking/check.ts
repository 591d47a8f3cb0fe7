import type { EntityManager } from 'typeorm';
import type { Caller } from '../../../platform/http/route.js';
import type { ImportQuery } from '../imports.dto.js';
import type { Layout } from '../reading/layout.js';
import type { RemarkLog } from './remark-log.js';

/** What every step of the check of one file works with. */
export interface Check {
  transaction: EntityManager;
  /** That the import will have, if it is accepted. */
  id: string;
  begunAt: Date;
  query: ImportQuery;
  caller: Caller;
  /** For rows that give none. */
  asOf: Date | null;
  layout: Layout;
  log: RemarkLog;
}
