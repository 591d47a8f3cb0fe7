import { PageQuery } from '../../platform/http/page.js';
import { About, List, Nullable, Str, Whole } from '../../platform/validation/fields.js';
import { FeedPageDto, NOW } from '../events/events.dto.js';

export class ChangesQuery extends PageQuery {
  @About(
    `The last \`nextCursor\`, or \`${NOW}\` to skip the past. Without it, every item and kit comes first.`,
  )
  override cursor?: string;
}

export class ChangedFigureDto {
  @Str() sku!: string;
  @Nullable() @Whole() @About('As it is now. Null for a SKU that was renamed.') available!: number | null;
}

export class ChangesPageDto extends FeedPageDto {
  @List(ChangedFigureDto) data!: ChangedFigureDto[];
}
