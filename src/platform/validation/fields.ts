import { applyDecorators } from '@nestjs/common';
import {
  Allow,
  ArrayMaxSize,
  ArrayMinSize,
  IsArray,
  IsBoolean,
  IsIn,
  IsInt,
  IsObject,
  IsString,
  Max,
  MaxLength,
  Min,
  MinLength,
  ValidateBy,
  type ValidationOptions,
} from 'class-validator';
import { dayOf } from '../../dates.js';
import { LIMITS } from '../../limits.js';

export { IsOptional as Optional } from 'class-validator';

export type Dto<T extends object = object> = new () => T;

/** What a field says of itself beyond class-validator's rules. The rest are JSON Schema keywords. */
export interface Annotation {
  nested?: Dto;
  nullable?: true;
  /** Trimmed and put in NFC before it is checked. */
  normalise?: true;
  description?: string;
  format?: string;
  default?: unknown;
}

const annotate = (context: Annotation, options?: ValidationOptions) => Allow({ ...options, context });

/** A rule that JSON Schema has no keyword for. */
export const Check = (message: string, test: (value: never) => boolean, options?: ValidationOptions) =>
  ValidateBy(
    {
      name: 'check',
      validator: { validate: test as (value: unknown) => boolean, defaultMessage: () => message },
    },
    options,
  );

export const About = (description: string) => annotate({ description });
export const Nullable = () => annotate({ nullable: true });
export const Default = (value: unknown) => annotate({ default: value });
export const Flag = () => IsBoolean();
export const OneOf = (values: readonly string[], options?: ValidationOptions) =>
  applyDecorators(IsString(options), IsIn(values, options));

export const Whole = (min?: number, max?: number) =>
  applyDecorators(
    IsInt(),
    ...(min === undefined ? [] : [Min(min)]),
    ...(max === undefined ? [] : [Max(max)]),
  );
export const Quantity = (min = 1) => Whole(min, LIMITS.quantity);

const CONTROL = /[\p{Cc}\p{Cs}]/u;
export const isName = (text: string): boolean => !CONTROL.test(text);

/** A SKU, lot, reference or code. */
export const Name = (max: number = LIMITS.nameLength, options?: ValidationOptions) =>
  applyDecorators(
    annotate({ normalise: true }, options),
    IsString(options),
    MinLength(1, options),
    MaxLength(max, options),
    Check('must not hold control characters or broken Unicode', isName, options),
  );

export const LocationCode = (options?: ValidationOptions) => Name(LIMITS.locationCodeLength, options);

/** Prose. PostgreSQL cannot store NUL or half a surrogate pair. */
export const Text = (max: number = LIMITS.noteLength) =>
  applyDecorators(
    IsString(),
    MaxLength(max),
    Check('must not hold NUL or broken Unicode', (text: string) => !/[\0\p{Cs}]/u.test(text)),
  );

/** For answers, which are described but never checked. */
export const Str = () => IsString();

const formatted = (format: string, options?: ValidationOptions) =>
  applyDecorators(IsString(options), annotate({ format }, options));
export const Uuid = (options?: ValidationOptions) => formatted('uuid', options);

export const Instant = () =>
  applyDecorators(
    formatted('date-time'),
    Check(
      'must be an instant from 1970 on, such as 2031-03-31T10:00:00Z',
      (text: string) => Date.parse(text) >= 0,
    ),
  );

export const Day = () =>
  applyDecorators(
    IsString(),
    Check(
      "must be a real date as YYYY-MM-DD, or YYYY-MM for the month's last day",
      (text: string) => !Number.isNaN(dayOf(text)),
    ),
  );

export const Nested = (dto: Dto) => annotate({ nested: dto });

/** An array of `dto`, or of whatever the field's `each` rules describe. */
export const List = (dto: Dto | null, min = 0, max?: number) =>
  applyDecorators(
    IsArray(),
    ...(min > 0 ? [ArrayMinSize(min)] : []),
    ...(max === undefined ? [] : [ArrayMaxSize(max)]),
    ...(dto ? [annotate({ nested: dto }, { each: true })] : []),
  );

export const Lines = (dto: Dto) => List(dto, 1, LIMITS.lines);

export const AnyObject = () => IsObject();

const withinDepth = (value: unknown, left: number): boolean =>
  typeof value !== 'object' ||
  value === null ||
  (left > 0 && Object.values(value).every((it) => withinDepth(it, left - 1)));

export const Metadata = () =>
  applyDecorators(
    IsObject(),
    Check(
      `must be at most ${LIMITS.metadataBytes} bytes of JSON, nested at most ${LIMITS.metadataDepth} deep`,
      (value: object) =>
        withinDepth(value, LIMITS.metadataDepth) &&
        Buffer.byteLength(JSON.stringify(value)) <= LIMITS.metadataBytes,
    ),
  );
