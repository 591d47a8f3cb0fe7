import {
  About,
  Default,
  Flag,
  Instant,
  List,
  Nested,
  OneOf,
  Whole,
} from '../../platform/validation/fields.js';

export const PERIODS = {
  hour: { buckets: 60, minutes: 1 },
  day: { buckets: 48, minutes: 30 },
  week: { buckets: 56, minutes: 180 },
} as const;

/** Counting stops here, so that the overview costs the same however much there is. */
export const MOST_COUNTED = 10_000;

export class OverviewQuery {
  @Default('day') @OneOf(Object.keys(PERIODS)) period!: keyof typeof PERIODS;
}

export class ActivityDto {
  @Instant() from!: string;
  @Whole() held!: number;
  @Whole() confirmed!: number;
  @Whole() expired!: number;
}

export class OverviewCountsDto {
  @Whole() @About('Unpaid, and not yet expired.') holds!: number;
  @Whole() @About('Paid, with units left to ship.') toShip!: number;
  @Whole() lowItems!: number;
  @Whole() outItems!: number;
  @Whole() @About('Items that owe units to orders.') shortItems!: number;
  @Whole() @About('Items with units at the quarantine location, such as returns.') quarantineItems!: number;
  @Whole() @About('As `GET /v1/lots?shortDated=true` lists them.') shortDatedLots!: number;
}

export class UnitsByExpiryDto {
  @Whole() expired!: number;
  @Whole() @About('From today to 30 days on.') within30!: number;
  @Whole() @About('31 to 90 days on.') within90!: number;
  @Whole() @About('91 to 180 days on.') within180!: number;
  @Whole() @About('181 to 365 days on.') within365!: number;
  @Whole() later!: number;
}

export class OverviewDto {
  @List(ActivityDto) @About('Equal spans of the period, oldest first.') activity!: ActivityDto[];
  @Flag() @About('False while some events are still to be counted by a worker.') activityComplete!: boolean;
  @Nested(OverviewCountsDto) @About(`Each stops at ${MOST_COUNTED}.`) counts!: OverviewCountsDto;
  @Nested(UnitsByExpiryDto) @About('On hand in lots that have a date.') unitsByExpiry!: UnitsByExpiryDto;
}
