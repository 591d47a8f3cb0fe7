// No column that could be a setting is passed over in silence: each is understood, or asked about here.

import { isGtin } from '../../stock/gtin.js';
import { headingKey, type ItemField } from '../reading/column-names.js';
import { anyOf, wordsOf } from '../reading/heading-hints.js';
import type { Layout } from '../reading/layout.js';
import { choicesOf, ofFile, quoted, type Remark, spelled } from '../reading/remarks.js';
import type { UnreadColumn } from '../reading/unread-column.js';
import { STATUS_WORDS, TRACKING_WORDS } from './item-reader.js';

const NUMBERS: ItemField[] = [
  'safety_stock',
  'low_stock_threshold',
  'backorder_limit',
  'max_per_reservation',
  'max_per_customer',
  'max_per_customer_days',
  'min_shelf_life_days',
];

const SOUNDS_LIKE: [RegExp, ItemField[]][] = [
  [anyOf('barcodes?, ean\\d*, upc, gtin\\d*'), ['gtin', 'barcodes']],
  [
    anyOf('status, active, inactive, enabled, disabled, discontinued, archived, retired, published'),
    ['status'],
  ],
  [anyOf('tracking, tracked, lots?, batch*, serial*'), ['tracking']],
  [anyOf('kits?, bundle*, components?'), ['components']],
  [
    anyOf(
      'min, minimum, max, maximum, limit, re ?order*, threshold, safety, buffer, back ?orders?, shelf life',
    ),
    NUMBERS,
  ],
];
const DIMENSION = anyOf(
  'weight, grams?, kg, mg, ml, cm, mm, length, width, height, depth, volume, size, strength, ids?, hsn?',
);
const NOTHING = /^(0|no?|false|none|n\/a|-+)$/i;
const FLAG = /^(y|yes|true|x|✓)$/i;

/** The settings that the column could be, or null if it is none. */
function suspicionOf(
  { column, hints, filled, holdsNumbers }: UnreadColumn,
  { platform }: Layout,
): ItemField[] | null {
  const words = wordsOf(column.heading);
  const values = [...filled.rows.keys()];
  if (hints.money) return null;
  const sounds = SOUNDS_LIKE.find(([pattern]) => pattern.test(words))?.[1];
  // A no under "Active" says as much as a yes under "Discontinued".
  if (sounds?.[0] === 'status') return sounds;
  const telling = values.filter((text) => !NOTHING.test(text));
  if (telling.length === 0) return null;
  if (sounds) return sounds;
  if (telling.filter((text) => isGtin(text.replace(/^'/, ''))).length > telling.length / 2)
    return ['gtin', 'barcodes'];
  if (platform.catalogue || hints.product || column.kind || DIMENSION.test(words)) return null;
  if (telling.some((text) => STATUS_WORDS.has(headingKey(text)))) return ['status'];
  if (telling.every((text) => TRACKING_WORDS.has(headingKey(text)))) return ['tracking'];
  if (holdsNumbers && telling.every((text) => /^\d{1,6}([.,]0+)?$/.test(text))) return NUMBERS;
  return telling.every((text) => FLAG.test(text)) ? [] : null;
}

export function remarksOnUnread(
  unread: UnreadColumn[],
  layout: Layout,
): Record<'problems' | 'notes', Remark[]> {
  const [problems, notes]: [Remark[], Remark[]] = [[], []];
  for (const one of unread) {
    const { heading, answered } = one.column;
    const [first] = one.filled.rows;
    if (answered || !first) continue;
    const where = { column: heading, value: first[0], row: first[1] };
    const fields = suspicionOf(one, layout);
    if (fields) {
      const free = fields.filter((field) => !layout.single[field]);
      const choices = choicesOf('column', ...[...free, 'ignore'].map((field) => `${heading}=${field}`));
      const values = one.filled.rows.keys().take(3).map(quoted).toArray().join(', ');
      const message = `The column ${quoted(heading)} (${values}) may be a setting of the item. Say what it is with the option ${spelled(choices)}.`;
      problems.push(ofFile('unread_settings', message, { ...where, choices }));
    } else if (one.column.kind) {
      const message = `${quoted(heading)} is not loaded: mode=items changes no stock. Send the file again with mode=set.`;
      notes.push(ofFile('stock_not_loaded', message, where));
    }
  }
  return { problems, notes };
}
