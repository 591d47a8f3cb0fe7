// How a batch reads deliveries and transfers. `u` is the question, `h` the incoming row and `n` one of its lines.

import type { DueGroup, Reply } from '../../inventory/reader.js';
import type { Incoming, IncomingLine, IncomingStatus, LotStatus } from '../../inventory/records.js';
import { skuOf } from '../predicates.js';
import type { Stock } from '../../inventory/stock.js';
import type { Directory } from './directory.js';
import { instantIn } from './ids.js';
import { ITEM_IDS } from './items.js';
import { dayOf } from './rows.js';

type HeaderRow = [
  row: string,
  id: string,
  clientId: number,
  status: IncomingStatus,
  fromId: number | null,
  toId: number,
  expectedOn: number,
  reference: string | null,
  presell: boolean,
  lost: boolean,
];
const HEADER = `json_build_array(h.ctid, h.id, h.client_id, h.status, h.from_id, h.to_id, ${dayOf('h.expected_on')},
  h.reference, h.presell, h.lost)`;

type LotState = [status: LotStatus, expiresOn: number | null] | null;
const LOT_STATE = `CASE WHEN n.lot IS NOT NULL THEN (
  SELECT jsonb_build_array(l.status, ${dayOf('l.expires_on')}) FROM stockhold.lots l
  WHERE l.item_id + 0 = n.item_id AND l.code = n.lot AND l.code <> '' AND NOT l.merged) END`;
const lotIn = (state: LotState) => state && { status: state[0], expiresOn: state[1] };

type LineRow = [
  row: string,
  position: number,
  itemId: number,
  lot: string | null,
  state: LotState,
  quantity: number,
  received: number,
];
const LINE = `json_build_array(n.ctid, n.position, n.item_id, n.lot, ${LOT_STATE}, n.quantity, n.received)`;

type IncomingRow = [header: HeaderRow, lines: LineRow[]];

const header = (id: string, columns: string): string =>
  `(SELECT ${columns} FROM stockhold.incoming h WHERE h.id = ${id} OFFSET 0)`;

const linesWhere = (condition: string): string => `
  SELECT json_build_array(${header('n.incoming_id', HEADER)}, json_agg(${LINE}))
  FROM (SELECT n.ctid, n.* FROM stockhold.incoming_lines n WHERE ${condition} OFFSET 0) n GROUP BY n.incoming_id`;

/** As `incoming_lines_due` has it. */
const IS_DUE = 'n.item_id + 0 = u.item AND n.due > 0';

export const DUE_LINES = linesWhere(IS_DUE);
export const LINES_OF_LOT = linesWhere('n.item_id = u.item AND n.lot = u.lot');

type Hydrating = { incoming: IncomingHydrator };

export function linesIn(found: IncomingRow[], _ask: object, { incoming }: Hydrating): true {
  for (const row of found) incoming.add(row);
  return true;
}

/** The SKUs of its items that the batch has not locked or, if there are none, all of it. */
type WholeRow = [unlocked: string[], found: IncomingRow | null];
export const WHOLE = `
  SELECT json_build_array(skus, CASE WHEN skus = '{}' THEN (${linesWhere('n.incoming_id = u.id::uuid')}) END)
  FROM (SELECT ARRAY(
    SELECT ${skuOf('item_id')} FROM (
      SELECT item_id FROM stockhold.incoming_lines WHERE incoming_id = u.id::uuid EXCEPT SELECT unnest(${ITEM_IDS})) others
  ) AS skus OFFSET 0) unlocked`;

export function wholeIn(rows: WholeRow[], _ask: object, { incoming }: Hydrating): Reply<'incoming'> {
  const [unlocked, found] = rows[0]!;
  return { unlocked, incoming: found && incoming.add(found) };
}

type DueRow = [toId: number, expectedOn: number, presell: boolean, state: LotState, units: number];
export const DUE = `
  SELECT json_build_array(h.to_id, ${dayOf('h.expected_on')}, h.presell, state, sum(due))
  FROM (SELECT n.incoming_id, ${LOT_STATE} AS state, sum(n.due) AS due FROM (
          SELECT * FROM stockhold.incoming_lines n WHERE ${IS_DUE} OFFSET 0) n GROUP BY 1, 2) sums, LATERAL ${header('sums.incoming_id', '*')} h
  GROUP BY h.to_id, h.expected_on, h.presell, state`;

export const dueGroupsIn = (
  found: DueRow[],
  _ask: object,
  { directory }: { directory: Directory },
): DueGroup[] =>
  found.map(([toId, expectedOn, presell, state, units]) => ({
    location: directory.locationsById.get(toId)!,
    lot: lotIn(state),
    expectedOn,
    presell,
    units,
  }));

/** Turns rows into records in the books, each once however often it is read. */
export class IncomingHydrator {
  private readonly headers = new Map<string, Incoming>();
  private readonly lineRows = new Set<string>();

  constructor(private readonly hydrator: { directory: Directory; stock(id: number): Stock }) {}

  add([headerRow, lines]: IncomingRow): Incoming {
    const incoming = this.headers.getOrInsertComputed(headerRow[1], () => this.header(headerRow));
    const known = incoming.lines.length;
    for (const [row, position, itemId, lot, state, quantity, received] of lines) {
      if (this.lineRows.has(row)) continue;
      this.lineRows.add(row);
      const { sku, incomingLines } = this.hydrator.stock(itemId);
      const line: IncomingLine = {
        kind: 'line',
        row,
        incoming,
        position,
        sku,
        lot,
        storedLot: lotIn(state),
        quantity,
        received,
      };
      incoming.lines.push(line);
      incomingLines.push(line);
    }
    if (incoming.lines.length > known) incoming.lines.sort((a, b) => a.position - b.position);
    return incoming;
  }

  private header(from: HeaderRow): Incoming {
    const [row, id, clientId, status, fromId, toId, expectedOn, reference, presell, lost] = from;
    const { clientNames, locationsById } = this.hydrator.directory;
    return {
      kind: 'incoming',
      row,
      id,
      client: clientNames.get(clientId)!,
      createdAt: instantIn(id),
      status,
      from: fromId === null ? null : locationsById.get(fromId)!,
      to: locationsById.get(toId)!,
      expectedOn,
      reference,
      presell,
      lost,
      lines: [],
    };
  }
}
