import type { StoredRecord } from '../../inventory/records.js';
import { statement } from '../../platform/database/statement.js';

const TABLES = {
  item: 'items',
  lot: 'lots',
  serialBatch: 'serial_batches',
  balance: 'balances',
  reservation: 'reservations',
  claim: 'allocations',
  allocation: 'allocations',
  incoming: 'incoming',
  line: 'incoming_lines',
} satisfies Record<StoredRecord['kind'], string>;

/** A stored row's table and address, as in `balances(0,1)`. */
export const rowOf = ({ kind, row }: StoredRecord): string => `${TABLES[kind]}${row ?? ''}`;

function lockedIn(table: string): string {
  const rows = `SELECT ctid FROM stockhold.${table} WHERE ctid = ANY (ARRAY(
    SELECT substr(name, ${table.length + 1})::tid FROM unnest($1::text[]) name WHERE starts_with(name, '${table}(')))`;
  return `SELECT '${table}' || ctid FROM (${rows} EXCEPT SELECT ctid FROM (${rows} FOR UPDATE SKIP LOCKED) free) locked`;
}

/** A row that has since been changed is no longer at its address, and so is not among them. */
export const FIND_LOCKED_ROWS = statement(
  [...new Set(Object.values(TABLES))].map(lockedIn).join(' UNION ALL '),
  ([row]) => row,
);
