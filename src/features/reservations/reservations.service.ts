import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import type { Outcome } from '../../engine/answer.js';
import { amend } from '../../inventory/commands/amend.js';
import type { Command } from '../../inventory/command.js';
import { cartAvailability, skuAvailability } from '../../inventory/commands/availability.js';
import { changeLines } from '../../inventory/commands/change.js';
import { confirm } from '../../inventory/commands/confirm.js';
import { extend } from '../../inventory/commands/extend.js';
import { fulfill } from '../../inventory/commands/fulfill.js';
import type { Target } from '../../inventory/commands/on-reservation.js';
import { readReservation, readReservations } from '../../inventory/commands/read-reservations.js';
import { release } from '../../inventory/commands/release.js';
import { reserve } from '../../inventory/commands/reserve.js';
import { returnGoods } from '../../inventory/commands/return.js';
import { unfulfill } from '../../inventory/commands/unfulfill.js';
import type { ReservationView } from '../../inventory/reservation-view.js';
import { Config } from '../../platform/config.js';
import { Reports } from '../../platform/database/reports.js';
import { cursorOf, keyIn, type Page } from '../../platform/http/page.js';
import type { Caller } from '../../platform/http/route.js';
import type {
  AmendDto,
  CartDto,
  CartWithTermsDto,
  ConfirmDto,
  ExtendDto,
  FulfillDto,
  ReleaseDto,
  ReservationsQuery,
  ReserveDto,
  ReturnDto,
  SkusQuery,
  UnfulfillDto,
} from './requests.dto.js';
import { Refusal } from '../../refusal.js';
import { findReservationPage } from '../../store/reservation-pages.js';

/** Those who sell see only their own reservations. */
const ownerOf = ({ scope, client }: Caller): string | undefined =>
  scope === 'checkout' || scope === 'shop' || scope === 'till' ? client : undefined;
const target = (id: string, caller: Caller): Target => ({
  id: id.toLowerCase(),
  ownedBy: ownerOf(caller),
  salesOnly: caller.scope === 'till',
});

type Privileges = Pick<ReserveDto, 'allowShort' | 'client' | 'overrideLimits'>;

function refuseBeyondScope(
  { allowShort, client, overrideLimits }: Privileges,
  { scope }: Caller,
): Refusal | null {
  if (scope === 'admin') return null;
  if (client !== undefined) return new Refusal('forbidden', 'Only an admin key may name the "client".');
  if (overrideLimits) return new Refusal('forbidden', 'Only an admin key may send "overrideLimits".');
  return allowShort && scope !== 'shop'
    ? new Refusal('forbidden', 'Only an admin or shop key may send "allowShort".')
    : null;
}

/** Takes requests that have been validated. */
@Injectable()
export class ReservationsService {
  constructor(
    private readonly engine: Engine,
    private readonly reports: Reports,
    private readonly config: Config,
  ) {}

  checkCart(request: CartWithTermsDto, { client, scope }: Caller) {
    return this.engine.run(cartAvailability(request), { client, scope });
  }

  checkSkus(query: SkusQuery, caller: Caller) {
    return this.engine.runOnStandby(skuAvailability(query), caller);
  }

  reserve(request: ReserveDto, caller: Caller) {
    return this.runIfAllowed(reserve(request, this.config.holdSeconds), request, caller);
  }

  get(id: string, caller: Caller) {
    return this.engine.run(readReservation(target(id, caller)));
  }

  async list(query: ReservationsQuery, caller: Caller): Promise<Page<ReservationView>> {
    const { cursor, limit, first, ...given } = query;
    const client = ownerOf(caller) ?? given.client;
    let next = keyIn(cursor, ['uuid'])?.[0];
    if (client !== (given.client ?? client)) return { data: [], nextCursor: null };
    const filters = { ...given, client, oldestFirst: first === 'oldest', count: limit };
    let ids: string[];
    do {
      const from = { ...filters, cursor: next };
      ({ ids, next } = await this.reports.list((database) => findReservationPage(database, from)));
    } while (ids.length === 0 && next);
    const data = await this.engine.result(readReservations(ids), caller);
    return { data, nextCursor: next ? cursorOf([next]) : null };
  }

  changeLines(id: string, request: CartDto, caller: Caller) {
    return this.runIfAllowed(
      changeLines(target(id, caller), request.lines, request.overrideLimits),
      request,
      caller,
    );
  }

  extend(id: string, { ttlSeconds }: ExtendDto, caller: Caller) {
    return this.engine.run(extend(target(id, caller), ttlSeconds), caller);
  }

  confirm(id: string, request: ConfirmDto, caller: Caller) {
    const { expectedVersion, overrideLimits } = request;
    return this.runIfAllowed(confirm(target(id, caller), expectedVersion, overrideLimits), request, caller);
  }

  amend(id: string, request: AmendDto, caller: Caller) {
    return this.runIfAllowed(amend(target(id, caller), request), request, caller);
  }

  release(id: string, { lines, expectedVersion }: ReleaseDto, caller: Caller) {
    const missingOnly = caller.scope === 'warehouse';
    return this.engine.run(release(target(id, caller), lines, { expectedVersion, missingOnly }), caller);
  }

  fulfill(id: string, request: FulfillDto, caller: Caller) {
    return this.engine.run(fulfill(target(id, caller), request.lines, request), caller);
  }

  unfulfill(id: string, { lines }: UnfulfillDto, caller: Caller) {
    return this.engine.run(unfulfill(target(id, caller), lines), caller);
  }

  returnGoods(id: string, request: ReturnDto, caller: Caller) {
    return this.engine.run(returnGoods(target(id, caller), request), caller);
  }

  private runIfAllowed(
    command: Command<ReservationView>,
    request: Privileges,
    caller: Caller,
  ): Promise<Outcome<ReservationView>> {
    const refusal = refuseBeyondScope(request, caller);
    return refusal ? Promise.resolve(refusal) : this.engine.run(command, caller);
  }
}
