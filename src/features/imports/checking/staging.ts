import { LOT_STATUSES, QUARANTINE_LOCATION } from '../../../inventory/records.js';
import { findSerialTracked, type Place } from '../../../store/import-reads.js';
import { choicesOf, quoted, spelled } from '../reading/remarks.js';
import type { Batch, Entry } from '../reading/row-reader.js';
import type { StockRows } from '../reading/stock-file.js';
import { storeRows } from '../rejected-rows.js';
import type { Check } from './check.js';
import type { LocationNames } from './location-names.js';

interface Staged extends Entry {
  /** 1 for a row's first count and 0 for any others, so that weights add up to rows. */
  weight: number;
}

const COLUMNS: [name: string, type: string, valueOf: (entry: Staged) => unknown][] = [
  ['row_number', 'int', (it) => it.row],
  ['count_column', 'int', (it) => it.column],
  ['quantity', 'int', (it) => it.quantity],
  ['committed', 'int', (it) => it.committed || null],
  ['expires_on', 'date', (it) => it.expiresOn],
  ['weight', 'int', (it) => it.weight],
  ['as_of', 'timestamptz', (it) => it.asOf],
  ['rest', 'bigint', (it) => it.rest || null],
  // In order of strictness.
  ['status', 'int', (it) => (it.status ? (LOT_STATUSES as readonly string[]).indexOf(it.status) : null)],
  ['undated', 'bool', (it) => (it.undated ? 't' : null)],
  ['maybe_total', 'bool', (it) => (it.maybeTotal ? 't' : null)],
  ['invalid', 'bool', (it) => (it.invalid ? 't' : 'f')],
  ['basis', 'text', (it) => (it.basis === 'on_hand' ? '' : it.basis)],
  ['sku', 'text', (it) => it.sku],
  ['lot', 'text', (it) => it.lot],
  ['batch', 'text', (it) => it.batch],
  ['location', 'text', (it) => it.location],
  ['bin', 'text', (it) => it.bin],
  ['name', 'text', (it) => it.name],
];

const CREATE = `
  SET LOCAL work_mem = '64MB';
  SET LOCAL jit = off;
  SET LOCAL cursor_tuple_fraction = 1;
  CREATE TEMP TABLE entries (${COLUMNS.map(([name, type]) => `${name} ${type}${type === 'text' ? ' COLLATE "C"' : ''}`).join()})
  ON COMMIT DROP`;

// Each column travels as one text, which is several times cheaper to write and to parse than an array.
// The reader lets no line break into a value. The columns of a file that has none of a kind are sent empty.
const INSERT = `
  INSERT INTO entries
  SELECT ${COLUMNS.map(([name, type]) => (type === 'text' ? `coalesce(${name}, '')` : name)).join()}
  FROM unnest(${COLUMNS.map(([, type], index) => `string_to_array($${index + 1}, E'\\n', '')::${type}[]`).join()})
    AS e (${COLUMNS.map(([name]) => name).join()})`;

/** The entries that ask for a change: a count, or the withdrawal of a lot. */
export const IS_ACTIVE = '(quantity IS NOT NULL OR invalid OR status > 0)';

const HAS_OFFSET = /(Z|[+-][\d:]+)$/;

/** Copies the file into the temporary table `entries`, with '' for an unknown location. Resolves with its number of rows. */
export async function stage(check: Check, file: StockRows, names: LocationNames): Promise<number> {
  const { transaction, log, query } = check;
  await transaction.query(CREATE);
  const placing = new Placing(check, names);
  let rows = 0;

  async function insert(batch: Batch): Promise<void> {
    await sortOutSerials(check, batch.entries);
    const staged = batch.entries.map((entry) => placing.place(entry, batch));
    await transaction.query(
      INSERT,
      COLUMNS.map(([, , valueOf]) => staged.map(valueOf).join('\n').trimEnd()),
    );
    await log.add(batch);
    if (!query.dryRun) await storeRows(transaction, check.id, batch.rows);
  }

  // The database stores one batch while the next is read.
  let storing = Promise.resolve();
  try {
    for await (const batch of file.batches()) {
      rows += batch.rows.length;
      await storing;
      storing = insert(batch);
      storing.catch(() => undefined);
    }
  } finally {
    await storing;
  }
  await transaction.query('ANALYZE entries (sku, lot, location, bin, quantity, invalid)');
  return rows;
}

/** Unless the caller has mapped it, a second column of lots is read only for items with serial numbers. */
async function sortOutSerials({ transaction, layout }: Check, entries: Entry[]): Promise<void> {
  const { second, single } = layout;
  if (!second || single.batch) return;
  const skus = await findSerialTracked(transaction, [...new Set(entries.map((it) => it.sku))]);
  for (const entry of entries) {
    if (!skus.has(entry.sku)) entry.batch = '';
    if (entry.batch === '') continue;
    if (second.holdsSerials) [entry.lot, entry.batch] = [entry.batch, entry.lot];
    second.column.field = second.holdsSerials ? 'lot' : 'batch';
    if (second.holdsSerials) single.lot!.field = 'batch';
  }
}

/** An export lists what is in transit, but only its transfers change that. */
function passOver(entry: Staged, { notes }: Batch): void {
  const { row, sku } = entry;
  Object.assign(entry, { quantity: null, status: null });
  const message = `Skipped: these units of ${quoted(sku)} are in transit. Receive or cancel their transfer.`;
  notes.push({ code: 'in_transit', row, column: null, value: sku, message });
}

/** Settles what depends on a row's location: its code, its time zone, and whether it sells. */
class Placing {
  private weighed = 0;
  private placeAbove: Place | null = null;

  constructor(
    private readonly check: Check,
    private readonly names: LocationNames,
  ) {}

  place(entry: Entry, batch: Batch): Staged {
    const { row, quantity, asOf, lot, status } = entry;
    const isActive = quantity !== null || (lot !== '' && (status === 'quarantined' || status === 'recalled'));
    const place = isActive && !entry.invalid ? this.locate(entry, batch) : this.names.find(entry.location);
    const staged = Object.assign(entry, { location: place?.code ?? '', weight: 0 });
    if (isActive && !place) staged.invalid = true;
    if (place?.transit) passOver(staged, batch);
    else if (isActive && !staged.invalid && this.weighed !== row) [staged.weight, this.weighed] = [1, row];
    if (asOf && !HAS_OFFSET.test(asOf)) staged.asOf = `${asOf.replace('T', ' ')} ${place?.timeZone ?? 'UTC'}`;
    if (status === 'unavailable' || lot === '') {
      if (status && status !== 'active' && place?.sellable && !staged.invalid)
        this.keepOffSale(staged, batch);
      staged.status = null;
    }
    return staged;
  }

  private locate({ row, column, location: name }: Entry, { problems, notes }: Batch): Place | null {
    const { layout, query } = this.check;
    const { fallback } = this.names;
    const place = this.names.find(name);
    if (place && name !== '') return (this.placeAbove = place);
    const counted = layout.columns[column];
    const heading = (counted?.location ? counted : layout.single.location)?.heading;
    if (heading === undefined) return place;

    const where = { row, column: heading, value: name || null };
    if (!place) {
      const choices = choicesOf('locationMap', ...this.names.codes().map((code) => `${name}=${code}`));
      const message = `No location is called ${quoted(name)}. Create it, or map it with an option such as ${spelled(choices.slice(0, 1))}.`;
      problems.push({ ...where, code: 'unknown_location', message, choices, rejects: column });
    } else if (query.location === undefined && (this.placeAbove ?? fallback) !== fallback) {
      const choices = [...choicesOf('fillDown', 'true'), ...choicesOf('location', fallback.code)];
      const message =
        `The row names no location. It may be for that of the row above or for ${quoted(fallback.code)}: ` +
        `say which with the option ${spelled(choices)}.`;
      problems.push({ ...where, code: 'no_location', message, choices, rejects: column });
      return null;
    } else {
      notes.push({
        ...where,
        code: 'no_location',
        message: `The row names no location, so it is for ${quoted(place.code)}.`,
      });
    }
    return place;
  }

  /** These units have no lot to withdraw, or are only part of one. */
  private keepOffSale(entry: Staged, { notes }: Batch): void {
    const { row, sku, quantity, status } = entry;
    // They are no second count of the units that are for sale.
    entry.bin += `\t${status}`;
    if (quantity === null || quantity <= 0) return;
    const isSetAside = this.check.query.mode === 'add' && status !== 'unavailable';
    if (isSetAside) entry.location = QUARANTINE_LOCATION;
    else entry.quantity = 0;
    notes.push({
      code: 'not_for_sale',
      row,
      column: this.check.layout.single.status?.heading ?? null,
      value: sku,
      message: `${quantity} of ${quoted(sku)} are not for sale, so they are ${isSetAside ? `received at ${quoted(QUARANTINE_LOCATION)}` : 'left out'}.`,
    });
  }
}
