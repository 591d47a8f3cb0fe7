import { applyDecorators } from '@nestjs/common';
import { EVENT_TYPES, type EventType } from '../../inventory/records.js';
import { PageQuery } from '../../platform/http/page.js';
import {
  About,
  AnyObject,
  Flag,
  Instant,
  List,
  OneOf,
  Optional,
  Str,
} from '../../platform/validation/fields.js';

const FILTERS = [...EVENT_TYPES, ...new Set(EVENT_TYPES.map((type) => type.replace(/\..*/, '.*')))];

export const TypeFilters = () =>
  applyDecorators(List(null, 1, FILTERS.length), OneOf(FILTERS, { each: true }));

/** The cursor that skips all that has happened so far. */
export const NOW = 'now';

export class EventsQuery extends PageQuery {
  @About(
    `The last \`nextCursor\`, or \`${NOW}\` to skip the past. Without it, the oldest event kept comes first.`,
  )
  override cursor?: string;

  @Optional()
  @TypeFilters()
  @About('Only these types. Repeat the parameter for each.')
  types?: string[];
}

export class EventDto {
  @Str() @About('A decimal number that rises in the order in which changes were committed.') id!: string;
  @OneOf(EVENT_TYPES) type!: EventType;
  @Instant() createdAt!: string;
  @AnyObject() data!: Record<string, unknown>;
}

export class FeedPageDto {
  @Str() @About('Always present: keep it, and ask again with it.') nextCursor!: string;
  @Flag()
  @About('Whether to ask again at once. A page may be short, or empty, and still have more.')
  hasMore!: boolean;
}

export class EventPageDto extends FeedPageDto {
  @List(EventDto) data!: EventDto[];
}
