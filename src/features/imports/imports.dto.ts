import { IsString, MaxLength } from 'class-validator';
import { PageQuery } from '../../platform/http/page.js';
import {
  About,
  Check,
  Day,
  Default,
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
import { type Field, FIELDS, ITEM_FIELDS, type ItemField } from './reading/column-names.js';
import { dateOrderOf, readInstant } from './reading/dates.js';
import { DECIMAL_MARKS, type DecimalMark } from './reading/numbers.js';
import { ImportRemarkDto } from './remarks.dto.js';

export const IMPORT_MODES = ['set', 'add', 'items'] as const;
export type ImportMode = (typeof IMPORT_MODES)[number];

const STATUSES = ['checked', 'invalid', 'queued', 'running', 'completed', 'failed'] as const;
export type ImportStatus = (typeof STATUSES)[number];

const isInstant = (text: string) =>
  /^\d{4}-.*(Z|[+-]\d\d:\d\d)$/.test(text) &&
  typeof readInstant(text, undefined) === 'string' &&
  Date.parse(text) >= 0;

export class ImportQuery {
  @OneOf(IMPORT_MODES)
  @About(
    '`set`: the figures are counts. `add`: they are deliveries, added to what is there. `items`: the file holds item settings.',
  )
  mode!: ImportMode;

  @Optional()
  @IsString()
  @Check(
    'must be "now" or an instant such as 2031-03-31T10:00:00Z',
    (it: string) => it === 'now' || isInstant(it),
  )
  @About(
    'When the counts were true, or the goods came: an instant, or `now`. `set` needs it for rows with no `as_of`.',
  )
  asOf?: string;

  @Default(false) @Flag() @About('Check the file and show what would change.') dryRun!: boolean;
  @Default(false)
  @Flag()
  @About('Make an item of each unknown SKU. Needs an admin key.')
  createItems!: boolean;
  @Default(false) @Flag() @About('Apply the good rows of a file that has problems.') skipInvalid!: boolean;

  @Optional() @Flag() @About('New lots that the file does not date never expire.') undatedLots?: boolean;
  @Optional() @Flag() @About('A blank SKU or location is that of the row above.') fillDown?: boolean;

  @Optional() @Name() @About('Of the delivery or count. The ledger shows it.') reference?: string;
  @Optional() @Name(255) @About('Shown in the list of imports.') fileName?: string;

  @Optional()
  @OneOf(['skip', 'apply'])
  @About('What becomes of deliveries that an earlier import has applied.')
  again?: 'skip' | 'apply';

  @Optional()
  @OneOf(['same', 'different'])
  @About("Whether an unknown SKU that looks like an item's, as `4711` does `004711`, is that item.")
  similarSkus?: 'same' | 'different';

  @Optional()
  @OneOf(['keep', 'swap'])
  @About('What becomes of date cells whose day and month a spreadsheet may have swapped.')
  dateCells?: 'keep' | 'swap';

  @Default('keep')
  @OneOf(['keep', 'zero'])
  @About("What becomes of stock that the file leaves out, at the file's locations.")
  missing!: 'keep' | 'zero';

  @Optional() @LocationCode() @About('For rows that name none; otherwise `main`.') location?: string;

  @Optional()
  @List(null, 0, 1_000)
  @IsString({ each: true })
  @MaxLength(500, { each: true })
  @About('`Heading=field`, `Heading=on_hand@location`, `Heading=available@location` or `Heading=ignore`.')
  column?: string[];

  @Optional()
  @List(null, 0, 1_000)
  @Name(500, { each: true })
  @About('`Name in the file=location code`.')
  locationMap?: string[];

  @Optional()
  @List(null, 0, 1_000)
  @Name(500, { each: true })
  @About(
    '`Word in the file=active`, `=quarantined`, `=recalled` or `=unavailable`; for items, `=paused` or `=retired`.',
  )
  statusMap?: string[];

  @Optional()
  @IsString()
  @Check(
    'must be dmy, mdy, ymd or a pattern such as DD/MM/YYYY',
    (it: string) => dateOrderOf(it) !== undefined,
  )
  @About('The order in dates such as 03/04/2031: `dmy`, `mdy` or `ymd`.')
  dateFormat?: string;

  @Optional() @OneOf(DECIMAL_MARKS) @About('The decimal mark, which settles `1.200`.') decimal?: DecimalMark;
  @Optional() @Name() @About('Of a text file, such as `windows-1252`; otherwise UTF-8.') encoding?: string;
  @Optional() @Name() @About('The sheet to read, where several hold stock.') sheet?: string;
}

export class ImportColumnDto {
  @Str() heading!: string;
  @Nullable() @OneOf(FIELDS) @About('Null: the column is ignored.') field!: Field | null;
  @Nullable() @Str() @About('The location that the column counts, as it names it.') location!: string | null;
  @List(null) @IsString({ each: true }) @About('Its first different values.') samples!: string[];
}

export class ImportLocationDto {
  @Str() @About('As the file spells it.') name!: string;
  @Nullable() @Str() @About('Null: unknown; map it with `locationMap`.') code!: string | null;
}

export class ImportChangeDto {
  @Nullable() @Whole() @About('Null: the file leaves the balance out.') row!: number | null;
  @Str() sku!: string;
  @Str() location!: string;
  @Nullable() @Str() lot!: string | null;
  @Nullable() @Day() @About('As read from the file.') expiresOn!: string | null;
  @Whole() before!: number;
  @Whole() after!: number;
}

export class ImportItemChangeDto {
  @Whole() row!: number;
  @Str() sku!: string;
  @OneOf(ITEM_FIELDS) field!: ItemField;
  @Str() @About('As `items.csv` writes it.') before!: string;
  @Str() after!: string;
}

export class ImportSummaryDto {
  @Whole() newItems!: number;
  @Optional() @Whole() @About('With `mode=items`, where `unchanged` counts items too.') changedItems?: number;
  @Whole() newLots!: number;
  @Whole() @About('Balances whose on hand rises.') increased!: number;
  @Whole() decreased!: number;
  @Whole() unchanged!: number;
  @Whole() @About("Stocked balances at the file's locations that it leaves out.") missing!: number;
  @Whole() unitsAdded!: number;
  @Whole() unitsRemoved!: number;
}

export class ImportProgressDto {
  @Uuid() @About('A dry run is not stored, so its id cannot be looked up.') id!: string;

  @OneOf(STATUSES)
  @About('A dry run is `checked`, or `invalid` if the import would be refused.')
  status!: ImportStatus;

  @OneOf(IMPORT_MODES) mode!: ImportMode;
  @Str() client!: string;
  @Nullable() @Str() reference!: string | null;
  @Nullable() @Str() fileName!: string | null;
  @Instant() createdAt!: string;
  @Nullable() @Instant() finishedAt!: string | null;
  @Whole() @About('Below the headings, empty ones aside.') rows!: number;
  @Whole() @About('Rows applied so far.') applied!: number;
  @Whole() skipped!: number;
  @Whole() @About('Skipped rows that can be mended: `rejected.csv` holds them.') rejected!: number;
  @Whole(0, 100) percent!: number;
  @Whole() noteCount!: number;
  @Whole() problemCount!: number;
}

export class ImportDto extends ImportProgressDto {
  @List(ImportRemarkDto) @About('One for each cause.') notes!: ImportRemarkDto[];
  @List(ImportRemarkDto) @About('One for each cause.') problems!: ImportRemarkDto[];
  @OneOf(['csv', 'xlsx']) format!: 'csv' | 'xlsx';
  @Nullable() @Str() sheet!: string | null;
  @Whole() headerRow!: number;
  @List(ImportColumnDto) columns!: ImportColumnDto[];
  @List(ImportLocationDto) locations!: ImportLocationDto[];
  @Nested(ImportSummaryDto) @About('As things stood when the file was checked.') summary!: ImportSummaryDto;
  @List(ImportChangeDto) @About('The first 100.') changes!: ImportChangeDto[];
  @Optional()
  @List(ImportItemChangeDto)
  @About('With `mode=items`: the first 100.')
  itemChanges?: ImportItemChangeDto[];
}

/** What the check of a file finds, and later work does not change. */
export type Findings = Pick<
  ImportDto,
  'format' | 'sheet' | 'headerRow' | 'rows' | 'columns' | 'locations' | 'summary' | 'changes' | 'itemChanges'
>;

export class ImportRemarksQuery extends PageQuery {
  @OneOf(['notes', 'problems']) kind!: 'notes' | 'problems';
}
