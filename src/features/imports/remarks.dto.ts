import { About, Flag, List, Nullable, OneOf, Str, Whole } from '../../platform/validation/fields.js';
import { CHOICE_OPTIONS, type Choice, REMARK_CODES, type RemarkCode } from './remark-codes.js';

export class ImportChoiceDto {
  @OneOf(CHOICE_OPTIONS) @About('A query parameter of the import.') option!: Choice['option'];
  @Str() @About('Added to those given, for `column`, `locationMap` and `statusMap`.') value!: string;
}

/** A problem or a note of one row. */
export class ImportRowRemarkDto {
  @OneOf(REMARK_CODES) code!: RemarkCode;
  @Nullable() @Whole() @About('As a spreadsheet numbers it.') row!: number | null;
  @Nullable() @Str() @About('Its heading.') column!: string | null;
  @Nullable() @Str() @About('The cell, SKU or name concerned.') value!: string | null;
  @Str() message!: string;
}

/** All the rows that have one cause. `row`, `value` and `message` are those of the first. */
export class ImportRemarkDto extends ImportRowRemarkDto {
  @Whole() @About('How many rows or balances it concerns.') count!: number;
  @List(ImportRowRemarkDto) @About('The first 5.') samples!: ImportRowRemarkDto[];
  @List(ImportChoiceDto) @About('Each would settle it. None: mend the file.') choices!: ImportChoiceDto[];
  @Flag() @About('False: it concerns the whole file, so `skipInvalid` does not help.') skippable!: boolean;
}
