import { Column, Entity, Index, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { Schemas } from '../../client/src/index.js';

// Vendure's ids are kept as text and with no foreign keys, so the tables suit any id strategy.

export type TaskKind = 'locations' | 'move' | 'variant' | 'stock' | 'order' | 'figures' | 'reconcile';

/** Lower goes first. */
export const PRIORITY = {
  /** It brings a variant into Stockhold, so checkout of that variant waits for it. */
  opening: 0,
  /** Vendure's on hand has moved and Stockhold's has yet to, so the variant's stock levels are left alone. */
  movement: 1,
  usual: 2,
  background: 3,
} as const;

export interface TaskData {
  /** Of `stock` and `move`: ids of Vendure's stock locations. */
  at?: string;
  to?: string;
  change?: { delta: number } | { setTo: number; asOf: string };
  note?: string;
  /** Of `order`: what Stockhold's feed has told. */
  shipmentReference?: string;
  unfulfilled?: boolean;
}

/** A row of the outbox. */
@Entity('stockhold_task')
@Index(['priority', 'id'])
export class Task {
  @PrimaryGeneratedColumn('increment', { type: 'bigint' }) id!: string;
  @Column('text') kind!: TaskKind;
  /** An order's code, or the id of a variant or stock location. */
  @Index() @Column('text') subject!: string;
  /** The variant whose figures it may change. */
  @Index() @Column('text', { nullable: true }) variantId!: string | null;
  @Column('smallint') priority!: number;
  @Column('jsonb') data!: TaskData;
  @Column('uuid') idempotencyKey!: string;
  @Column('timestamptz', { default: () => 'now()' }) dueAt!: Date;
  @Column('integer', { default: 0 }) attempts!: number;
  @Column('text', { nullable: true }) error!: string | null;
}

export type Levels = Schemas['ItemLevels'];

/** A variant and its item. */
@Entity('stockhold_item')
export class ItemLink {
  @PrimaryColumn('text') variantId!: string;
  @Index() @Column('text') sku!: string;
  /** Set while a rename may or may not have happened. */
  @Column('text', { nullable: true }) renamingTo!: string | null;
  /** Whether Vendure tracks the variant's inventory. */
  @Column('boolean') tracked!: boolean;
  /** What Stockhold was last told. Only what differs is sent, so edits made in Stockhold stand. */
  @Column('jsonb', { nullable: true }) told!: { name: string; threshold: number; deleted: boolean } | null;
  /** The copy of Stockhold's figures. Null until the variant's stock and open orders are there. */
  @Column('jsonb', { nullable: true }) levels!: Levels | null;
}

@Entity('stockhold_location')
export class LocationLink {
  @PrimaryColumn('text') stockLocationId!: string;
  @Column('text') code!: string;
  /** Vendure's name when Stockhold was last told. Null once the stock location is deleted. */
  @Column('text', { nullable: true }) name!: string | null;
  @Column('integer') priority!: number;
}

/** By variant. */
export type Units = Record<string, number>;

export interface Place {
  variantId: string;
  location: string;
  lot: string | null;
  quantity: number;
}

/** The part of a fulfilment that concerns Stockhold. */
export interface Parcel {
  fulfillmentId: string;
  /** One that is `sending` may have shipped already. One that is `closed` was cancelled. */
  state: 'waiting' | 'sending' | 'sent' | 'closed';
  units: Units;
  /** Its share of what the reservation shows as fulfilled. */
  counted: Units;
  places: Place[];
}

/** What has passed between an order and its reservation. */
@Entity('stockhold_order')
export class OrderLink {
  @PrimaryColumn('text') code!: string;
  /** By variant, the units that Vendure last asked for. Null while that is being changed. */
  @Column('jsonb') agreed: Record<string, number | null> = {};
  @Column('jsonb') parcels: Parcel[] = [];
  @Column('jsonb', { nullable: true }) locations: string[] | null = null;
  /** It was paid while Stockhold could not be asked. */
  @Column('boolean') unconfirmed: boolean = false;
  /** Why its payment must go back. */
  @Column('text', { nullable: true }) refusal: string | null = null;
  @Column('jsonb') notes: string[] = [];
}

@Entity('stockhold_cursor')
export class Cursor {
  @PrimaryColumn('text') name!: 'events' | 'changes' | 'reconciled';
  @Column('text') value!: string;
}

export const ENTITIES = [Task, ItemLink, LocationLink, OrderLink, Cursor];
