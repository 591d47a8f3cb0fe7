import { LIMITS } from '../../limits.js';
import {
  About,
  Flag,
  LocationCode,
  Name,
  Nested,
  Nullable,
  Optional,
  Str,
  Text,
  Whole,
} from '../../platform/validation/fields.js';
import { PreviewDto, REMAINING } from '../preview.dto.js';

export class LocationParams {
  @LocationCode() code!: string;
}

export class LocationEditDto {
  @Optional() @Nullable() @Text(LIMITS.labelLength) name?: string | null;

  @Optional()
  @Name()
  @About('An IANA name. Lots there expire at its midnight. For a new location, that of `main` unless given.')
  timeZone?: string;

  @Optional()
  @Whole(-1_000_000, 1_000_000)
  @About('Lowest first. For a new location, 100 unless given; `main` starts at 0.')
  priority?: number;

  @Optional() @Flag() sellable?: boolean;

  @Optional() @Flag() @About('It serves only orders whose `locations` name it.') onlyWhenNamed?: boolean;
}

export class LocationDto {
  @Str() code!: string;
  @Nullable() @Str() name!: string | null;
  @Str() timeZone!: string;
  @Whole() priority!: number;
  @Flag() sellable!: boolean;
  @Flag() onlyWhenNamed!: boolean;
}

export class EditedLocationDto extends LocationDto {
  @Optional() @Nested(PreviewDto) @About('Only from a dry run.') preview?: PreviewDto;
  @Optional() @Whole() @About(REMAINING) remaining?: number;
}
