import { MOVEMENT_KINDS, type MovementKind, type Reason, REASONS } from '../../inventory/records.js';
import { PageQuery } from '../../platform/http/page.js';
import {
  About,
  Flag,
  Instant,
  List,
  LocationCode,
  Name,
  Nullable,
  OneOf,
  Optional,
  Str,
  Uuid,
  Whole,
} from '../../platform/validation/fields.js';

export class MovementsQuery extends PageQuery {
  @Optional() @Name() sku?: string;
  @Optional() @Name() lot?: string;
  @Optional() @LocationCode() location?: string;
  @Optional() @Uuid() reservationId?: string;
}

export class MovementDto {
  @Whole() id!: number;
  @Instant() createdAt!: string;
  @OneOf(MOVEMENT_KINDS) kind!: MovementKind;
  @Str() sku!: string;
  @Str() location!: string;
  @Nullable() @Str() lot!: string | null;
  @Whole() @About('The change in on hand.') delta!: number;
  @Whole() heldDelta!: number;
  @Whole() committedDelta!: number;
  @Str() @About('The client that did it, or `system` for expiry.') client!: string;
  @Nullable() @Uuid() reservationId!: string | null;
  @Nullable() @Str() @About('The adjustment, transfer or import.') causeId!: string | null;
  @Nullable() @OneOf(REASONS) reason!: Reason | null;
  @Nullable() @Str() reference!: string | null;
  @Nullable() @Str() note!: string | null;
}

export class AuditProblemDto {
  @Str() sku!: string;
  @Nullable() @Str() location!: string | null;
  @Nullable() @Str() lot!: string | null;
  @OneOf(['onHand', 'held', 'committed', 'shortfall', 'backordered']) counter!: string;
  @Whole() recorded!: number;
  @Whole() expected!: number;
  @OneOf(['ledger', 'allocations']) against!: string;
}

export class AuditDto {
  @Flag() ok!: boolean;
  @List(AuditProblemDto) @About('The first 1,000.') problems!: AuditProblemDto[];
}
