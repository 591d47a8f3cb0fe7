import 'reflect-metadata';
import {
  Column,
  DataSource,
  Entity,
  type EntityManager,
  In,
  PrimaryColumn,
  PrimaryGeneratedColumn,
} from 'typeorm';
import { fingerprintOf, type Order, poolOptions, serveRival } from './rival.js';

// What the TypeORM manual leads to: a transaction a request, with the rows locked FOR UPDATE in order.

@Entity('stock')
class Stock {
  @PrimaryColumn('text') sku!: string;
  @Column('integer', { name: 'on_hand' }) onHand!: number;
  @Column('integer') held!: number;
  @Column('integer') committed!: number;
}

@Entity('reservations')
class Reservation {
  @PrimaryGeneratedColumn({ type: 'bigint' }) id!: string;
  @Column('timestamptz', { name: 'expires_at', nullable: true }) expiresAt!: Date | null;
  @Column('text', { nullable: true }) reference!: string | null;
  @Column('text') status!: 'held' | 'confirmed' | 'fulfilled';
}

@Entity('allocations')
class Allocation {
  @PrimaryColumn('bigint', { name: 'reservation_id' }) reservationId!: string;
  @PrimaryColumn('text') sku!: string;
  @Column('integer') quantity!: number;
}

@Entity('movements')
class Movement {
  @PrimaryGeneratedColumn({ type: 'bigint' }) id!: string;
  @Column('bigint', { name: 'reservation_id' }) reservationId!: string;
  @Column('text') kind!: string;
  @Column('text') sku!: string;
  @Column('integer') quantity!: number;
}

@Entity('events')
class Event {
  @PrimaryGeneratedColumn({ type: 'bigint' }) id!: string;
  @Column('text') type!: string;
  @Column('json') data!: object;
}

@Entity('idempotency')
class Idempotency {
  @PrimaryColumn('text') key!: string;
  @Column('text') fingerprint!: string;
  @Column('text') body!: string;
}

const database = await new DataSource({
  type: 'postgres',
  entities: [Stock, Reservation, Allocation, Movement, Event, Idempotency],
  installExtensions: false,
  extra: poolOptions,
}).initialize();

const refused = (code: string) => Object.assign(new Error(code), { statusCode: 409 });
const freeOf = (stock: Stock) => stock.onHand - stock.held - stock.committed;

/** What each unit adds to the counters when its reservation takes a status. */
const STEPS = {
  held: { onHand: 0, held: 1, committed: 0 },
  confirmed: { onHand: 0, held: -1, committed: 1 },
  fulfilled: { onHand: -1, held: 0, committed: -1 },
};

function once(key: string, fingerprint: string, act: (manager: EntityManager) => Promise<object>) {
  return database.transaction(async (manager) => {
    const first = await manager.findOneBy(Idempotency, { key });
    if (first && first.fingerprint !== fingerprint) throw refused('idempotency_key_reused');
    if (first) return first.body;
    const body = JSON.stringify(await act(manager));
    await manager.insert(Idempotency, { key, fingerprint, body });
    return body;
  });
}

const lock = (manager: EntityManager, skus: string[]) =>
  manager.find(Stock, {
    where: { sku: In(skus) },
    order: { sku: 'ASC' },
    lock: { mode: 'pessimistic_write' },
  });

/** Changes the counters, and writes the ledger and the event. */
async function record(manager: EntityManager, reservation: Reservation, allocations: Allocation[]) {
  const { id, reference, status, expiresAt } = reservation;
  const step = STEPS[status];
  for (const { sku, quantity } of allocations) {
    const counters = {
      onHand: () => `on_hand + ${step.onHand * quantity}`,
      held: () => `held + ${step.held * quantity}`,
      committed: () => `committed + ${step.committed * quantity}`,
    };
    await manager.update(Stock, { sku }, counters);
  }
  const lines = allocations.map(({ sku, quantity }) => ({ sku, quantity }));
  await manager.insert(
    Movement,
    lines.map((line) => ({ reservationId: id, kind: status, ...line })),
  );
  const data = { id, reference, status, expiresAt, lines };
  await manager.insert(Event, { type: `reservation.${status}`, data });
  return data;
}

const reserve = ({ key, fingerprint, reference, skus, quantities }: Order) =>
  once(key, fingerprint, async (manager) => {
    const free = new Map((await lock(manager, skus)).map((stock) => [stock.sku, freeOf(stock)]));
    if (skus.some((sku, at) => (free.get(sku) ?? 0) < quantities[at]!)) throw refused('insufficient_stock');
    const expiresAt = new Date(Date.now() + 1_800_000);
    const reservation = manager.create(Reservation, { reference, status: 'held', expiresAt });
    await manager.insert(Reservation, reservation);
    const allocations = skus.map((sku, at) => ({
      reservationId: reservation.id,
      sku,
      quantity: quantities[at]!,
    }));
    await manager.insert(Allocation, allocations);
    return record(manager, reservation, allocations);
  });

const advance = (key: string, id: string, from: Reservation['status'], status: Reservation['status']) =>
  once(key, fingerprintOf({ id, status }), async (manager) => {
    const reservation = await manager.findOneOrFail(Reservation, {
      where: { id },
      lock: { mode: 'pessimistic_write' },
    });
    if (reservation.status !== from) throw refused('invalid_state');
    const change = { status, expiresAt: null };
    await manager.update(Reservation, { id }, change);
    const allocations = await manager.findBy(Allocation, { reservationId: id });
    await lock(
      manager,
      allocations.map(({ sku }) => sku),
    );
    return record(manager, Object.assign(reservation, change), allocations);
  });

await serveRival({
  reserve,
  routes(server) {
    for (const [action, from, to] of [
      ['confirm', 'held', 'confirmed'],
      ['fulfill', 'confirmed', 'fulfilled'],
    ] as const) {
      server.post<{ Params: { id: string } }>(`/v1/reservations/:id/${action}`, ({ headers, params }) =>
        advance(headers['idempotency-key'] as string, params.id, from, to),
      );
    }
    server.get<{ Querystring: { sku: string[] } }>('/v1/availability', async ({ query }) => {
      const found = await database.manager.findBy(Stock, { sku: In(query.sku) });
      return { data: found.map((stock) => ({ sku: stock.sku, available: freeOf(stock) })) };
    });
  },
});
