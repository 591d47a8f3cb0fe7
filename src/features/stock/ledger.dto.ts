import { MOVEMENT_KINDS, type MovementKind, type Reason, REASONS } from '../../inventory/records.js';
import { paged } from '../../platform/http/page.js';
import {
  About,
  Flag,
  Instant,
  List,
  LocationCode,
  Name,
  Nested,
  Nullable,
  OneOf,
  Optional,
  Str,
  Uuid,
  Whole,
} from '../../platform/validation/fields.js';
import type { Change } from '../../store/summary.js';

export class SummaryFiltersDto {
  @Optional() @Instant() @About('Recorded at or after this.') from?: string;
  @Optional() @Instant() @About('Recorded before this.') to?: string;
  @Optional() @Name() sku?: string;
  @Optional() @LocationCode() location?: string;
}

export class MovementFiltersDto extends SummaryFiltersDto {
  @Optional() @Name() lot?: string;
  @Optional() @Uuid() reservationId?: string;
  @Optional() @OneOf(MOVEMENT_KINDS) kind?: MovementKind;
  @Optional() @Name() client?: string;
  @Optional()
  @Name()
  @About("An order's, or that of an adjustment, import, parcel or return.")
  reference?: string;
}

export class MovementsQuery extends paged(MovementFiltersDto) {}
export class SummaryQuery extends paged(SummaryFiltersDto) {}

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
  @Nullable() @Str() @About("Its own, such as a parcel's, or else its order's.") reference!: string | null;
  @Nullable() @Str() note!: string | null;
  @Nullable() @Str() orderReference!: string | null;
  @Nullable() @Instant() @About('When the goods left, for a sale that said so.') occurredAt!: string | null;
}

export class SummaryChangesDto implements Record<Change, number> {
  @Whole() received!: number;
  @Whole() @About('Less shipments that were undone.') shipped!: number;
  @Whole() returned!: number;
  @Whole() transferred!: number;
  @Whole() counted!: number;
  @Whole() damaged!: number;
  @Whole() expired!: number;
  @Whole() lost!: number;
  @Whole() found!: number;
  @Whole() correction!: number;
}

export class SummaryDto {
  @Str() sku!: string;
  @Whole() @About('On hand at `from`.') opening!: number;
  @Nested(SummaryChangesDto)
  @About('Negative for what left. With `opening` they add up to `closing`.')
  changes!: SummaryChangesDto;
  @Whole() @About('On hand at `to`.') closing!: number;
}

export class AuditProblemDto {
  @Str() sku!: string;
  @Nullable() @Str() location!: string | null;
  @Nullable() @Str() lot!: string | null;
  @OneOf(['onHand', 'held', 'committed', 'shortfall', 'backordered', 'incoming']) counter!: string;
  @Whole() recorded!: number;
  @Whole() expected!: number;
  @OneOf(['ledger', 'allocations', 'incoming', 'lots']) against!: string;
}

export class AuditDto {
  @Flag() ok!: boolean;
  @List(AuditProblemDto) @About('The first 1,000.') problems!: AuditProblemDto[];
}
