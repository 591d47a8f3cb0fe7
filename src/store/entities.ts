import { Column, type ColumnOptions, type ColumnType, Entity, getMetadataArgsStorage } from 'typeorm';
import {
  type EventType,
  type IncomingStatus,
  type ItemSettings,
  type ItemStatus,
  type Lease,
  type Level,
  type LotStatus,
  MOVEMENT_KINDS,
  type MovementKind,
  type Reason,
  RESERVATION_STATUSES,
  type ReservationStatus,
  type Shortage,
  type Tracking,
} from '../inventory/records.js';
import { snakeCase } from '../platform/database/naming.js';

// One entity describes each table that a batch reads or writes. The batch's column lists and their encoding
// come from here; the migrations make the tables, and a test holds the two together.

/** Set when the row is made, and never again. */
const FIXED = { update: false };
const KEY = { ...FIXED, primary: true };
/** A name: compared as bytes, never empty, and on one line. */
const NAME = { collation: 'C' };
const OPTIONAL = { nullable: true };

const Field = (type: ColumnType, ...traits: ColumnOptions[]) =>
  Column(Object.assign({ type }, ...traits) as ColumnOptions);

export type StoredRecipe = [itemId: number, quantity: number][];
export type StoredLine = [
  itemId: number,
  quantity: number,
  released?: number,
  requested?: number | null,
  components?: StoredRecipe,
];

@Entity('clients')
export class ClientEntity {
  @Field('integer', KEY) id!: number;
  @Field('text', NAME) name!: string;
  @Field('smallint', OPTIONAL, { array: true }) locationIds!: number[] | null;
  @Field('integer', OPTIONAL) maxHoldSeconds!: number | null;
}

@Entity('locations')
export class LocationEntity {
  @Field('smallint', KEY) id!: number;
  @Field('text', NAME) code!: string;
  @Field('text', OPTIONAL) name!: string | null;
  @Field('text') timeZone!: string;
  @Field('integer') priority!: number;
  @Field('boolean') sellable!: boolean;
  @Field('boolean') onlyWhenNamed!: boolean;
  @Field('boolean', FIXED) transit!: boolean;
  @Field('date', OPTIONAL) reviewedOn!: string | null;
  @Field('integer') revision!: number;
}

@Entity('items')
export class ItemEntity {
  @Field('integer', KEY) id!: number;
  @Field('text', NAME) sku!: string;
  @Field('text', OPTIONAL) name!: string | null;
  @Field('text', NAME, { select: false }) search!: string;
  @Field('text') tracking!: Tracking;
  @Field('text', NAME, OPTIONAL) gtin!: string | null;
  @Field('jsonb', OPTIONAL) barcodes!: ItemSettings['barcodes'];
  @Field('integer') minShelfLifeDays!: number;
  @Field('bigint') safetyStock!: number;
  @Field('bigint', OPTIONAL) lowStockThreshold!: number | null;
  @Field('bigint') backorderLimit!: number;
  @Field('bigint', OPTIONAL) maxPerReservation!: number | null;
  @Field('jsonb', OPTIONAL) components!: StoredRecipe | null;
  @Field('bigint') shortfall!: number;
  @Field('bigint') backordered!: number;
  @Field('bigint') incoming!: number;
  @Field('text') level!: Level;
  @Field('jsonb', OPTIONAL, { name: 'last_lease' }) lease!: Lease | null;
  @Field('integer') lotCount!: number;
  @Field('boolean') unsettled!: boolean;
  @Field('text') status!: ItemStatus;
  @Field('jsonb', OPTIONAL) maxPerCustomer!: ItemSettings['maxPerCustomer'];
  @Field('integer', FIXED, OPTIONAL) generated!: number | null;
}

@Entity('lots')
export class LotEntity {
  @Field('integer', KEY) itemId!: number;
  @Field('integer', KEY) number!: number;
  @Field('text', NAME) code!: string;
  @Field('text', NAME) lookAlikeKey!: string;
  @Field('date') expiresOn!: string;
  @Field('boolean') merged!: boolean;
  @Field('text') status!: LotStatus;
  @Field('text', OPTIONAL) note!: string | null;
  @Field('text', OPTIONAL) notice!: string | null;
  @Field('text', NAME, OPTIONAL) batch!: string | null;
  @Field('text', OPTIONAL) ownStatus!: LotStatus | null;
}

@Entity('serial_batches')
export class SerialBatchEntity {
  @Field('integer', KEY) itemId!: number;
  @Field('text', NAME, KEY) lookAlikeKey!: string;
  @Field('text', NAME, KEY) code!: string;
  @Field('text') status!: LotStatus;
  @Field('text', OPTIONAL) note!: string | null;
}

@Entity('balances')
export class BalanceEntity {
  @Field('integer', KEY) itemId!: number;
  @Field('integer', KEY) lotNumber!: number;
  @Field('smallint', KEY) locationId!: number;
  @Field('bigint') onHand!: number;
  @Field('bigint') held!: number;
  @Field('bigint') committed!: number;
  @Field('timestamptz', OPTIONAL) countedAt!: Date | null;
  @Field('timestamptz', OPTIONAL) movedAt!: Date | null;
  @Field('date') expiresOn!: string;
  @Field('boolean') withdrawn!: boolean;
  @Field('text', FIXED, OPTIONAL, { insert: false }) lotState?: 'free' | 'mixed' | 'taken' | null;
}

@Entity('lot_totals')
export class LotTotalEntity {
  @Field('integer', KEY) itemId!: number;
  @Field('smallint', KEY) locationId!: number;
  @Field('date', KEY) expiresOn!: string;
  @Field('boolean', KEY) withdrawn!: boolean;
  @Field('bigint') onHand!: number;
  @Field('bigint') held!: number;
  @Field('bigint') committed!: number;
  @Field('boolean', FIXED, { insert: false }) stocked?: boolean;
}

@Entity('reservations')
export class ReservationEntity {
  @Field('uuid', KEY) id!: string;
  @Field('integer', FIXED) clientId!: number;
  @Field('text', NAME, FIXED, OPTIONAL) reference!: string | null;
  @Field('enum', { enumName: 'reservation_status', enum: RESERVATION_STATUSES }) status!: ReservationStatus;
  @Field('integer') version!: number;
  @Field('boolean') late!: boolean;
  @Field('boolean', FIXED) sale!: boolean;
  @Field('text', NAME, FIXED, OPTIONAL) customer!: string | null;
  @Field('timestamptz', OPTIONAL) boughtAt!: Date | null;
  @Field('integer', OPTIONAL) paidVersion!: number | null;
  @Field('timestamptz', OPTIONAL) expiresAt!: Date | null;
  @Field('integer', FIXED) minShelfLifeDays!: number;
  @Field('smallint', OPTIONAL, { array: true }) locationIds!: number[] | null;
  @Field('integer', { array: true }) itemIds!: number[];
  @Field('json') lines!: StoredLine[];
  @Field('json', FIXED, OPTIONAL) metadata!: object | null;
  @Field('json', OPTIONAL) lateShortages!: Shortage[] | null;
}

/** TypeORM wants a key, which the table does not have. */
@Entity('allocations')
export class AllocationEntity {
  @Field('integer', KEY) itemId!: number;
  @Field('uuid', KEY) reservationId!: string;
  @Field('integer', FIXED, OPTIONAL) kitId!: number | null;
  @Field('smallint', FIXED) locationId!: number;
  @Field('integer', FIXED) lotNumber!: number;
  @Field('boolean', FIXED) listed!: boolean;
  @Field('timestamptz') openUntil!: Date;
  @Field('bigint', OPTIONAL) quantity!: number | null;
  @Field('bigint', OPTIONAL) fulfilled!: number | null;
  @Field('bigint', OPTIONAL) returned!: number | null;
  @Field('bigint', OPTIONAL) shortfall!: number | null;
  @Field('bigint', OPTIONAL) backordered!: number | null;
  @Field('bigint', OPTIONAL) queue!: string | null;
}

@Entity('incoming')
export class IncomingEntity {
  @Field('uuid', KEY) id!: string;
  @Field('integer', FIXED) clientId!: number;
  @Field('text') status!: IncomingStatus;
  @Field('smallint', FIXED, OPTIONAL) fromId!: number | null;
  @Field('smallint', FIXED) toId!: number;
  @Field('date') expectedOn!: string;
  @Field('text', NAME, FIXED, OPTIONAL) reference!: string | null;
  @Field('boolean', FIXED) presell!: boolean;
  @Field('boolean') lost!: boolean;
}

@Entity('incoming_lines')
export class IncomingLineEntity {
  @Field('uuid', KEY) incomingId!: string;
  @Field('smallint', KEY) position!: number;
  @Field('integer', FIXED) itemId!: number;
  @Field('text', NAME, OPTIONAL) lot!: string | null;
  @Field('bigint', FIXED) quantity!: number;
  @Field('bigint') received!: number;
  @Field('bigint') due!: number;
}

@Entity('causes')
export class CauseEntity {
  @Field('uuid', KEY) id!: string;
  @Field('uuid') sourceId!: string;
  @Field('text', OPTIONAL) reason!: Reason | null;
  @Field('text', NAME, OPTIONAL) reference!: string | null;
  @Field('text', OPTIONAL) note!: string | null;
}

@Entity('movements')
export class MovementEntity {
  @Field('smallint', KEY) locationId!: number;
  @Field('bigint', KEY) id!: number;
  @Field('timestamptz') at!: Date;
  @Field('timestamptz', OPTIONAL) occurredAt!: Date | null;
  @Field('enum', { enumName: 'movement_kind', enum: MOVEMENT_KINDS }) kind!: MovementKind;
  @Field('integer') itemId!: number;
  @Field('integer') lotNumber!: number;
  @Field('bigint', OPTIONAL) onHand!: number | null;
  @Field('bigint', OPTIONAL) held!: number | null;
  @Field('bigint', OPTIONAL) committed!: number | null;
  @Field('uuid', OPTIONAL) reservationId!: string | null;
  @Field('bigint', OPTIONAL) runEnd!: number | null;
  @Field('uuid', OPTIONAL) causeId!: string | null;
  @Field('integer') clientId!: number;
}

@Entity('renames')
export class RenameEntity {
  @Field('bigint', KEY, { insert: false }) id?: number;
  @Field('timestamptz') at!: Date;
  @Field('text', NAME, OPTIONAL) sku!: string | null;
  @Field('text', NAME) oldName!: string;
  @Field('text', NAME) newName!: string;
}

@Entity('events')
export class EventEntity {
  @Field('bigint', KEY) id!: number;
  @Field('timestamptz') createdAt!: Date;
  @Field('text', NAME) type!: EventType;
  @Field('text') body!: string;
}

@Entity('idempotency')
export class IdempotencyEntity {
  @Field('integer', KEY) clientId!: number;
  @Field('text', KEY) key!: string;
  @Field('text') fingerprint!: string;
  @Field('boolean') created!: boolean;
  @Field('text') body!: string;
  @Field('timestamptz') createdAt!: Date;
}

@Entity('api_keys')
export class ApiKeyEntity {
  @Field('uuid', KEY) id!: string;
  @Field('text', NAME) client!: string;
  @Field('text') scope!: string;
  @Field('text', NAME) hash!: string;
  @Field('text') hint!: string;
  @Field('timestamptz') createdAt!: Date;
  @Field('timestamptz', OPTIONAL) revokedAt!: Date | null;
}

export const ENTITIES = [
  ClientEntity,
  LocationEntity,
  ItemEntity,
  LotEntity,
  SerialBatchEntity,
  BalanceEntity,
  LotTotalEntity,
  ReservationEntity,
  AllocationEntity,
  IncomingEntity,
  IncomingLineEntity,
  CauseEntity,
  MovementEntity,
  RenameEntity,
  EventEntity,
  IdempotencyEntity,
  ApiKeyEntity,
];

/** An entity's table and columns, without a connection. */
export function describe(entity: new () => object) {
  const storage = getMetadataArgsStorage();
  return {
    table: `stockhold.${storage.filterTables(entity)[0]!.name!}`,
    columns: storage.filterColumns(entity).map(({ propertyName: property, options }) => ({
      ...options,
      property,
      name: options.name ?? snakeCase(property),
      type: options.type as string,
    })),
  };
}

export type ColumnDescription = ReturnType<typeof describe>['columns'][number];
