import { LIMITS } from '../../limits.js';

export const IMPORT_LIMITS = {
  /** Of the file, and of a workbook once unpacked. */
  maxBytes: 100_000_000,
  maxRows: 1_000_000,
  maxQuantity: LIMITS.quantity,
  maxCodeLength: LIMITS.nameLength,
  maxNameLength: LIMITS.labelLength,
  /** A chunk keeps its items locked while it is applied, and a checkout may be waiting for one. */
  chunkLines: 1_000,
  /** Notes, and problems, in one answer. An accepted import keeps them all. */
  listedRemarks: 1_000,
  listedChanges: 100,
  /** Each takes disk space while it waits its turn to be checked. */
  waitingFiles: 8,
} as const;
