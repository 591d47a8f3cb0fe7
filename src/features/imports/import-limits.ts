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
  /** Past this many problems, unknown names are no longer told apart. */
  causes: 100,
  /** Rows shown for each problem or note. An accepted import keeps them all. */
  samples: 5,
  /** For so long, deliveries that are sent again with no reference are recognised. */
  againDays: 3,
  /** An upload that sends nothing for this long gives up its place. */
  silenceMs: 5_000,
  /** So does one that keeps sending less than this. */
  bytesPerSecond: 1_000,
  listedChanges: 100,
  /** Each takes disk space while it waits its turn to be checked. */
  waitingFiles: 8,
} as const;
