import { applyDecorators } from '@nestjs/common';
import { NotEquals } from 'class-validator';
import { SYSTEM } from '../../inventory/books.js';
import { LIMITS } from '../../limits.js';
import {
  About,
  List,
  LocationCode,
  Name,
  Nullable,
  Optional,
  Str,
  Whole,
} from '../../platform/validation/fields.js';

export const ClientName = () =>
  applyDecorators(
    Name(),
    NotEquals(SYSTEM, { message: `must not be "${SYSTEM}", which is the ledger's name for sweeps` }),
  );

export class ClientParams {
  @ClientName() name!: string;
}

export class ClientEditDto {
  @Optional()
  @Nullable()
  @List(null, 1, LIMITS.locations)
  @LocationCode({ each: true })
  @About('The only ones where its keys see, sell and change stock. Null lifts the limit.')
  locations?: string[] | null;

  @Optional()
  @Nullable()
  @Whole(1, LIMITS.holdSeconds)
  @About('The longest that one of its holds may last. Null lifts the limit.')
  maxHoldSeconds?: number | null;
}

export class ClientDto {
  @Str() name!: string;
  @Nullable() @List(null) @LocationCode({ each: true }) locations!: string[] | null;
  @Nullable() @Whole() maxHoldSeconds!: number | null;
}

export class ExpiredHoldsDto {
  @Whole() @About('Holds that this call ended.') expired!: number;
}
