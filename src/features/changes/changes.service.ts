import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { skuAvailability } from '../../inventory/commands/availability.js';
import { Database } from '../../platform/database/database.js';
import { Reports } from '../../platform/database/reports.js';
import { Failure } from '../../platform/failure.js';
import type { Caller } from '../../platform/http/route.js';
import { Refusal } from '../../refusal.js';
import { findChanged, isRound, type Mark, planRound, readHead } from '../../store/changes.js';
import { NUMBERING, outwait } from '../../store/in-flight.js';
import { NOW } from '../events/events.dto.js';
import type { ChangesPageDto, ChangesQuery } from './changes.dto.js';
import { at, cursorAt, FIRST, type Position, positionIn } from './position.js';

/** After this a round goes ahead without a slow commit, and is repeated. */
const COMMIT_WAIT_MS = 500;
/** The first cursor has no earlier one to fall back on. This outlasts a frozen process. */
const FIRST_WAIT_MS = 10_000;

const isPast = (a: Mark, b: Mark): boolean =>
  a.movement > b.movement || a.revision > b.revision || a.event > b.event;

/**
 * Tells which available figures may have changed, from what is recorded anyway: the ledger, edits and the clock.
 * A round of changes is fixed before its figures are read, so whatever a figure misses is in a later round.
 */
@Injectable()
export class ChangesService {
  constructor(
    private readonly database: Database,
    private readonly reports: Reports,
    private readonly engine: Engine,
  ) {}

  async read({ cursor, limit }: ChangesQuery, caller: Caller): Promise<ChangesPageDto> {
    const last = cursor === NOW ? null : positionIn(cursor);
    const head = await readHead(this.database.manager);
    const position = last ? await this.resume(last, head) : await this.start(head, cursor !== NOW);

    const found = await this.reports.list((database) =>
      findChanged(database, position, caller.client, position.after, limit + 1),
    );
    const items = found.slice(0, limit);
    const data = await this.figuresOf([...new Set(items.map(({ sku }) => sku))], caller);
    if (found.length > limit)
      return { data, nextCursor: cursorAt({ ...position, after: items.at(-1)! }), hasMore: true };
    const { from, to, settled } = position;
    return { data, nextCursor: cursorAt(at(settled ? to : from)), hasMore: settled && isPast(head, to) };
  }

  private async start(head: Mark, all: boolean): Promise<Position> {
    if (await outwait(this.database.manager, NUMBERING, FIRST_WAIT_MS)) return { ...at(head), all };
    throw new Failure('unavailable', 'A change of stock is taking long to commit.');
  }

  private async resume(last: Position, head: Mark): Promise<Position> {
    if (isPast(last.to, head) || !isRound(last)) {
      throw new Failure(
        'cursor_expired',
        "This cursor is another installation's, or a backup was restored. Start again with no cursor.",
      );
    }
    if (last.after.id !== FIRST.id) return last;
    const { manager } = this.database;
    const settled = !isPast(head, last.to) || (await outwait(manager, NUMBERING, COMMIT_WAIT_MS));
    return { ...(await planRound(manager, last.to, head)), settled, after: FIRST };
  }

  private async figuresOf(skus: string[], caller: Caller): Promise<ChangesPageDto['data']> {
    if (skus.length === 0) return [];
    // Never on a standby, which may not have the change yet.
    const outcome = await this.engine.run(skuAvailability({ sku: skus }), caller);
    if (outcome instanceof Refusal) throw Failure.of(outcome);
    return outcome.result.data.map(({ sku, available }) => ({ sku, available }));
  }
}
