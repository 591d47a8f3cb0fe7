import type { ItemLevels, LocationLevel } from '../../inventory/commands/read-levels.js';
import { type Tracking, TRACKINGS } from '../../inventory/records.js';
import { LIMITS } from '../../limits.js';
import {
  About,
  Flag,
  List,
  LocationCode,
  Name,
  OneOf,
  Str,
  Whole,
} from '../../platform/validation/fields.js';

export class LevelsQuery {
  @List(null, 1, LIMITS.availabilitySkus) @Name(LIMITS.nameLength, { each: true }) sku!: string[];
  @List(null, 1, LIMITS.locations) @LocationCode({ each: true }) location!: string[];
}

class LocationLevelDto implements LocationLevel {
  @Str() location!: string;
  @Whole() onHand!: number;
  @Whole() @About('Held or committed.') allocated!: number;
  @Whole() @About('To a cart that names only this location.') available!: number;
}

class ItemLevelsDto implements ItemLevels {
  @Str() sku!: string;
  @OneOf(TRACKINGS) tracking!: Tracking;
  @Flag() @About("A kit's figures are those that its components make.") kit!: boolean;
  @Whole() @About('To a cart that names all these locations.') available!: number;
  @Whole() @About('What that cart may be promised beyond `available`.') backorderable!: number;
  @List(LocationLevelDto) locations!: LocationLevelDto[];
}

export class LevelsDto {
  @List(ItemLevelsDto) @About('Unknown SKUs are left out.') data!: ItemLevelsDto[];
}
