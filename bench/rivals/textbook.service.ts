import { randomUUID } from 'node:crypto';
import { ConflictException, Injectable, UnprocessableEntityException } from '@nestjs/common';
import { DataSource, type EntityManager, In } from 'typeorm';
import { fingerprintOf } from '../../src/engine/idempotency.js';
import { merged } from '../../src/inventory/cart.js';
import type { Line, MovementKind } from '../../src/inventory/records.js';
import {
  AllocationEntity,
  BalanceEntity,
  EventEntity,
  IdempotencyEntity,
  ItemEntity,
  MovementEntity,
  ReservationEntity,
} from '../../src/store/entities.js';

const CLIENT = 'textbook';
type Deltas = Pick<MovementEntity, 'onHand' | 'held' | 'committed'>;

const freeOf = (balance: BalanceEntity) => balance.onHand - balance.held - balance.committed;

/** What the TypeORM manual leads to: a transaction a request, with the rows locked FOR UPDATE in order. */
@Injectable()
export class TextbookService {
  constructor(private readonly database: DataSource) {}

  reserve(key: string, request: { lines: Line[]; reference?: string }) {
    return this.once(key, request, async (manager) => {
      const demand = merged(request.lines);
      const skus = [...demand.keys()];
      await this.lock(manager, skus);
      const balances = await manager.find(BalanceEntity, {
        where: { sku: In(skus) },
        order: { expiresOn: 'ASC' },
      });
      const createdAt = new Date();
      const reservation = manager.create(ReservationEntity, {
        id: randomUUID(),
        client: CLIENT,
        reference: request.reference ?? null,
        status: 'held',
        version: 1,
        late: false,
        createdAt,
        expiresAt: new Date(createdAt.getTime() + 1_800_000),
        minShelfLifeDays: 0,
        skus,
        lines: [...demand].map(([sku, quantity]) => ({ sku, quantity, released: 0 })),
        metadata: {},
      });

      const allocations: AllocationEntity[] = [];
      for (const [sku, wanted] of demand) {
        let left = wanted;
        for (const balance of balances.filter((it) => it.sku === sku)) {
          const quantity = Math.min(left, freeOf(balance));
          if (quantity === 0) continue;
          const { location, lot } = balance;
          const none = { kit: '', fulfilled: 0, returned: 0, shortfall: 0, backordered: 0 };
          allocations.push({
            sku,
            location,
            lot,
            quantity,
            reservationId: reservation.id,
            openUntil: reservation.expiresAt,
            ...none,
          });
          left -= quantity;
        }
        if (left > 0)
          throw new ConflictException({ code: 'insufficient_stock', sku, available: wanted - left });
      }
      await manager.insert(ReservationEntity, reservation);
      await manager.insert(AllocationEntity, allocations);
      return this.record(manager, reservation, allocations, 'held', (held) => ({
        onHand: 0,
        held,
        committed: 0,
      }));
    });
  }

  advance(key: string, id: string, status: 'confirmed' | 'fulfilled') {
    return this.once(key, { id, status }, async (manager) => {
      const reservation = await manager.findOneOrFail(ReservationEntity, {
        where: { id },
        lock: { mode: 'pessimistic_write' },
      });
      const paying = status === 'confirmed';
      if (reservation.status !== (paying ? 'held' : 'confirmed'))
        throw new ConflictException('invalid_state');
      const own = { sku: In(reservation.skus), reservationId: id };
      const allocations = await manager.findBy(AllocationEntity, own);
      await manager.update(ReservationEntity, { id }, { status, expiresAt: null });
      const shipped = { quantity: 0, fulfilled: () => 'quantity', openUntil: null };
      await manager.update(AllocationEntity, own, paying ? { openUntil: () => `'infinity'` } : shipped);
      await this.lock(manager, reservation.skus);
      return this.record(manager, Object.assign(reservation, { status }), allocations, status, (units) =>
        paying
          ? { onHand: 0, held: -units, committed: units }
          : { onHand: -units, held: 0, committed: -units },
      );
    });
  }

  async available(skus: string[]) {
    const balances = await this.database.manager.findBy(BalanceEntity, { sku: In(skus) });
    const free = merged(balances.map((balance) => ({ sku: balance.sku, quantity: freeOf(balance) })));
    return { data: skus.map((sku) => ({ sku, available: free.get(sku) ?? null })) };
  }

  private async lock(manager: EntityManager, skus: string[]): Promise<void> {
    const items = await manager.find(ItemEntity, {
      where: { sku: In(skus) },
      order: { sku: 'ASC' },
      lock: { mode: 'pessimistic_write' },
    });
    if (items.length < skus.length) throw new UnprocessableEntityException('unknown_sku');
  }

  /** Changes the balances, and writes the ledger and the event. */
  private async record(
    manager: EntityManager,
    reservation: ReservationEntity,
    allocations: AllocationEntity[],
    kind: MovementKind & ReservationEntity['status'],
    deltasOf: (units: number) => Deltas,
  ) {
    const at = new Date();
    const { id, reference, status, version, expiresAt, lines } = reservation;
    const movements = allocations.map(({ sku, location, lot, quantity }) => ({
      at,
      kind,
      sku,
      location,
      lot,
      reservationId: id,
      client: CLIENT,
      ...deltasOf(quantity),
    }));
    for (const { sku, location, lot, onHand, held, committed } of movements) {
      const counters = {
        onHand: () => `on_hand + ${onHand}`,
        held: () => `held + ${held}`,
        committed: () => `committed + ${committed}`,
      };
      await manager.update(BalanceEntity, { sku, location, lot }, counters);
    }
    await manager.insert(MovementEntity, movements);
    const data = { id, reference, status, version, expiresAt, lines };
    await manager.insert(EventEntity, {
      id: () => `nextval('rival_event_ids')`,
      createdAt: at,
      type: `reservation.${kind}`,
      data,
    });
    return { ...data, allocations };
  }

  private once(
    key: string,
    request: object,
    act: (manager: EntityManager) => Promise<object>,
  ): Promise<object> {
    return this.database.transaction(async (manager) => {
      const fingerprint = fingerprintOf(request);
      const first = await manager.findOneBy(IdempotencyEntity, { client: CLIENT, key });
      if (first && first.fingerprint !== fingerprint)
        throw new UnprocessableEntityException('idempotency_key_reused');
      if (first) return JSON.parse(first.body) as object;
      const answer = await act(manager);
      await manager.insert(IdempotencyEntity, {
        client: CLIENT,
        key,
        fingerprint,
        created: false,
        body: JSON.stringify(answer),
        createdAt: new Date(),
      });
      return answer;
    });
  }
}
