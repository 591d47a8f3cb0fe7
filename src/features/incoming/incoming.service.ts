import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { addIncoming } from '../../inventory/commands/add-incoming.js';
import { cancelIncoming, rescheduleIncoming } from '../../inventory/commands/edit-incoming.js';
import { type ReceiptLine, receiveIncoming } from '../../inventory/commands/receive-incoming.js';
import { type IncomingView, noSuchIncoming } from '../../inventory/incoming.js';
import { previewedIf } from '../../inventory/preview.js';
import { Database } from '../../platform/database/database.js';
import { cursorOf, keyIn, type Page } from '../../platform/http/page.js';
import type { Caller } from '../../platform/http/route.js';
import { invalidField, Refusal } from '../../refusal.js';
import { listIncoming } from '../../store/incoming.js';
import { adjustmentLinesOf } from '../stock/adjustment-lines.js';
import type {
  CancelIncomingDto,
  IncomingEditDto,
  IncomingQuery,
  NewIncomingDto,
  ReceiptDto,
} from './incoming.dto.js';

@Injectable()
export class IncomingService {
  constructor(
    private readonly engine: Engine,
    private readonly database: Database,
  ) {}

  add(request: NewIncomingDto, caller: Caller) {
    return this.engine.run(addIncoming(request, caller.leaseToken), caller);
  }

  async get(id: string, { client }: Caller): Promise<IncomingView | Refusal> {
    const { found } = await listIncoming(this.database.manager, { id, reader: client, limit: 1 });
    return found[0] ?? noSuchIncoming(id);
  }

  async list({ cursor, ...filters }: IncomingQuery, { client }: Caller): Promise<Page<IncomingView>> {
    const before = keyIn(cursor, ['uuid'])?.[0];
    const { found, more } = await listIncoming(this.database.manager, { ...filters, reader: client, before });
    return { data: found, nextCursor: more ? cursorOf([found.at(-1)!.id]) : null };
  }

  edit(id: string, { expectedOn }: IncomingEditDto, caller: Caller) {
    return this.engine.run(
      previewedIf(caller.dryRun, rescheduleIncoming(id.toLowerCase(), expectedOn)),
      caller,
    );
  }

  async receive(id: string, request: ReceiptDto, caller: Caller) {
    const lines = request.lines && (await this.receiptLinesOf(request.lines));
    // A refusal goes through the engine too: a retry must be replayed even if its GTIN has moved since.
    if (lines instanceof Refusal)
      return this.engine.run<IncomingView>({ lane: 'backoffice', lines: [], decide: () => lines }, caller);
    return this.engine.run(receiveIncoming(id.toLowerCase(), lines, caller.leaseToken), caller);
  }

  cancel(id: string, request: CancelIncomingDto, caller: Caller) {
    const command = cancelIncoming(id.toLowerCase(), request, caller.leaseToken);
    return this.engine.run(previewedIf(caller.dryRun, command), caller);
  }

  private async receiptLinesOf(request: NonNullable<ReceiptDto['lines']>): Promise<ReceiptLine[] | Refusal> {
    const unclear = request.findIndex((it) => (it.delta === undefined) === (it.quantity === undefined));
    if (unclear >= 0) return invalidField(`lines[${unclear}]`, 'needs either "delta" or "quantity"');
    const lines = request.map(({ quantity, delta = quantity, ...line }) => ({ ...line, delta }));
    return (await adjustmentLinesOf(this.database, lines)) as ReceiptLine[] | Refusal;
  }
}
