import { Column, Entity, PrimaryColumn } from 'typeorm';
import type {
  Cause,
  EventType,
  Lease,
  Level,
  Line,
  LotStatus,
  MovementKind,
  ReservationLine,
  ReservationStatus,
  Tracking,
} from '../inventory/records.js';

// The inventory's tables, for lists and reports. Only the engine writes them; the migrations define them.

@Entity('locations')
export class LocationEntity {
  @PrimaryColumn('text') code!: string;
  @Column('text') name!: string | null;
  @Column('text', { name: 'time_zone' }) timeZone!: string;
  @Column('integer') priority!: number;
  @Column('boolean') sellable!: boolean;
}

@Entity('items')
export class ItemEntity {
  @PrimaryColumn('text') sku!: string;
  @Column('text') name!: string | null;
  @Column('text', { select: false }) search!: string;
  @Column('text') tracking!: Tracking;
  @Column('text') gtin!: string | null;
  @Column('integer', { name: 'min_shelf_life_days' }) minShelfLifeDays!: number;
  @Column('bigint', { name: 'safety_stock' }) safetyStock!: number;
  @Column('bigint', { name: 'low_stock_threshold' }) lowStockThreshold!: number | null;
  @Column('bigint', { name: 'backorder_limit' }) backorderLimit!: number;
  @Column('bigint', { name: 'max_per_reservation' }) maxPerReservation!: number | null;
  @Column('jsonb') components!: Line[] | null;
  @Column('bigint') shortfall!: number;
  @Column('bigint') backordered!: number;
  @Column('text') level!: Level | null;
  @Column('jsonb') lease!: Lease | null;
}

@Entity('lots')
export class LotEntity {
  @PrimaryColumn('text') sku!: string;
  @PrimaryColumn('text') code!: string;
  @Column('date', { name: 'expires_on' }) expiresOn!: string;
  @Column('text') status!: LotStatus;
  @Column('text') note!: string | null;
}

@Entity('balances')
export class BalanceEntity {
  @PrimaryColumn('text') sku!: string;
  @PrimaryColumn('text') lot!: string;
  @PrimaryColumn('text') location!: string;
  @Column('bigint', { name: 'on_hand' }) onHand!: number;
  @Column('bigint') held!: number;
  @Column('bigint') committed!: number;
  @Column('date', { name: 'expires_on' }) expiresOn!: string;
  @Column('integer') receipt!: number;
}

@Entity('reservations')
export class ReservationEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') client!: string;
  @Column('text') reference!: string | null;
  @Column('text') status!: ReservationStatus;
  @Column('integer') version!: number;
  @Column('boolean') late!: boolean;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
  @Column('timestamptz', { name: 'expires_at' }) expiresAt!: Date | null;
  @Column('integer', { name: 'min_shelf_life_days' }) minShelfLifeDays!: number;
  @Column('text', { array: true }) skus!: string[];
  @Column('json') lines!: ReservationLine[];
  @Column('json') metadata!: object | null;
}

@Entity('allocations')
export class AllocationEntity {
  @PrimaryColumn('text') sku!: string;
  @PrimaryColumn('uuid', { name: 'reservation_id' }) reservationId!: string;
  @PrimaryColumn('text') kit!: string;
  @PrimaryColumn('text') location!: string;
  @PrimaryColumn('text') lot!: string;
  @Column('bigint') quantity!: number;
  @Column('bigint') fulfilled!: number;
  @Column('bigint') returned!: number;
  @Column('bigint') shortfall!: number;
  @Column('bigint') backordered!: number;
  @Column('timestamptz', { name: 'open_until' }) openUntil!: Date | null;
}

@Entity('movements')
export class MovementEntity {
  @PrimaryColumn('bigint', { insert: false }) id!: number;
  @Column('timestamptz') at!: Date;
  @Column('text') kind!: MovementKind;
  @Column('text') sku!: string;
  @Column('text') location!: string;
  @Column('text') lot!: string;
  @Column('bigint', { name: 'on_hand' }) onHand!: number;
  @Column('bigint') held!: number;
  @Column('bigint') committed!: number;
  @Column('uuid', { name: 'reservation_id' }) reservationId!: string | null;
  @Column('text') client!: string;
  @Column('json') cause!: Cause | null;
}

@Entity('events')
export class EventEntity {
  @PrimaryColumn('bigint') id!: number;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
  @Column('text') type!: EventType;
  @Column('json') data!: object;
}

@Entity('idempotency')
export class IdempotencyEntity {
  @PrimaryColumn('text') client!: string;
  @PrimaryColumn('text') key!: string;
  @Column('text') fingerprint!: string;
  @Column('boolean') created!: boolean;
  @Column('text') body!: string;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
}

@Entity('api_keys')
export class ApiKeyEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') client!: string;
  @Column('text') scope!: string;
  @Column('text') hash!: string;
  @Column('text') hint!: string;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
  @Column('timestamptz', { name: 'revoked_at' }) revokedAt!: Date | null;
}
