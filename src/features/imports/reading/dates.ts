import { BadValue, choicesOf, quoted, spelled } from './remarks.js';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** Takes `dmy` as well as `DD/MM/YYYY` or `MM-dd-yy`: only the order matters. */
export function dateOrderOf(format: string): DateOrder | undefined {
  const letters = format.toLowerCase().replace(/[^a-z]/g, '');
  return DATE_ORDERS.find((order) => order === letters.replace(/(.)\1+/g, '$1'));
}

const monthKey = (name: string) => name.normalize('NFD').replace(/\P{L}/gu, '').toLowerCase();

let monthNames: Map<string, number> | undefined;

function monthNamed(name: string): number | undefined {
  monthNames ??= new Map(
    ['en-US', 'en-GB', 'de', 'fr', 'es', 'it', 'nl', 'pt'].flatMap((locale) =>
      (['long', 'short'] as const).flatMap((month) => {
        const names = new Intl.DateTimeFormat(locale, { month, timeZone: 'UTC' });
        return Array.from({ length: 12 }, (_, index): [string, number] => [
          monthKey(names.format(Date.UTC(2001, index))),
          index + 1,
        ]);
      }),
    ),
  ).set('mrz', 3);
  return monthNames.get(monthKey(name));
}

const TIME =
  /(?:T|,?\s+(?:at\s+)?)(\d{1,2}):(\d\d)(?::(\d\d)([.,]\d+)?)?\s*(?:([ap])\.?m\.?)?\s*(Z|UTC|GMT)?([+-]\d\d(?::?\d\d)?)?$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
const LONGEST_DATE = 64;

const pad = (value: number) => String(value).padStart(2, '0');

/** Without a day, the month's last. */
function calendarDate(year: string, month: number, day?: string): string | undefined {
  if (!/^(\d\d|[12]\d{3}|9999)$/.test(year) || month < 1 || month > 12 || (day?.length ?? 0) > 2)
    return undefined;
  const fullYear = Number(year) + (year.length === 2 ? 2000 : 0);
  const last = new Date(Date.UTC(fullYear, month, 0)).getUTCDate();
  const date = day === undefined ? last : Number(day);
  return date >= 1 && date <= last ? `${fullYear}-${pad(month)}-${pad(date)}` : undefined;
}

/** What the text could mean: one date whatever the order, or a date for each order that yields one. */
function readings(text: string): string | undefined | Partial<Record<DateOrder, string>> {
  if (text.length > LONGEST_DATE) return undefined;
  const bare = text
    .normalize('NFKC')
    .replace(/^'/, '')
    .replace(TIME, '')
    .replace(WEEKDAY, '')
    .replace(/(?<=\d)(st|nd|rd|th)\b|\b(of|de)\b|[年月日]/gi, ' ')
    .replace(/^(20\d\d)(\d\d)(\d\d)$/, '$1-$2-$3');
  const parts = bare.match(/\d+|\p{L}+/gu) ?? [];
  const words = parts.filter((part) => !/^\d/.test(part));
  const [a = '', b = '', c] = parts.filter((part) => /^\d/.test(part));
  if (parts.length < 2 || parts.length > 3 || words.length > 1) return undefined;

  if (words[0]) {
    const month = monthNamed(words[0]) ?? 0;
    // "Mar-31" is a month of 2031, but "31-Mar" is a day without its year.
    if (!b) return a.length === 2 && parts[0] === a ? undefined : calendarDate(a, month);
    return a.length === 4 ? calendarDate(a, month, b) : calendarDate(b, month, a);
  }
  if (c === undefined) return a.length === 4 ? calendarDate(a, Number(b)) : calendarDate(b, Number(a));
  if (a.length === 4) return calendarDate(a, Number(b), c);
  return {
    dmy: calendarDate(c, Number(b), a),
    mdy: calendarDate(c, Number(a), b),
    ymd: c.length === 4 ? undefined : calendarDate(a, Number(b), c),
  };
}

/** A two-digit year is taken to come last, but for 31-03-15, which may as well be a shortened ISO date. */
function likelyOrders(text: string, found: Partial<Record<DateOrder, string>>): DateOrder[] {
  return DATE_ORDERS.filter((order) => found[order] && (order !== 'ymd' || /^\d\d-\d\d-\d\d\b/.test(text)));
}

/** The order that this spelling proves the file to use: 31/03/2031 does, 03/04/2031 does not. */
export function dateOrderShownBy(text: string): DateOrder | undefined {
  const found = /^\d{4}-/.test(text) ? undefined : readings(text);
  const orders = typeof found === 'object' ? likelyOrders(text, found) : [];
  return orders.length === 1 ? orders[0] : undefined;
}

/** For a column whose heading does not tell. `12.50` could be a month of 2050, but is far likelier a price. */
export function looksLikeDate(text: string): boolean {
  if (!/\d\d/.test(text) || /^\d+[.,]\d{1,3}$/.test(text)) return false;
  const found = readings(text);
  return typeof found === 'object' ? Object.values(found).some(Boolean) : found !== undefined;
}

export function readDate(text: string, order: DateOrder | undefined): string | BadValue {
  const found = readings(text) ?? {};
  if (typeof found === 'string') return found;
  const orders = likelyOrders(text, found);
  const dates = [...new Set(orders.map((likely) => found[likely]))];
  if (!order && dates.length > 1) {
    const choices = choicesOf('dateFormat', ...orders);
    return new BadValue(
      'ambiguous_date',
      `${quoted(text)} could be ${dates.join(' or ')}, and the file does not settle which. ` +
        `Say which with the option ${spelled(choices)}.`,
      choices,
    );
  }
  const date = order ? found[order] : dates[0];
  if (date) return date;
  if (dates.length > 0)
    return new BadValue('bad_date', `${quoted(text)} is not a date with dateFormat=${order}.`);
  const remedy = /^\d{5}$/.test(text)
    ? "If it is a spreadsheet's number for one, format the column as dates."
    : "Write it as YYYY-MM-DD, or as YYYY-MM for a month's last day.";
  return new BadValue('bad_date', `${quoted(text)} is not a date. ${remedy}`);
}

/** A spreadsheet makes 1900 of a small number and 1931 of `03/31`. 9999 is how many systems say "never". */
export function readExpiry(text: string, order: DateOrder | undefined): string | BadValue {
  const date = readDate(text, order);
  if (date instanceof BadValue || /^(20|9999)/.test(date)) return date;
  return new BadValue(
    'damaged_date',
    `${quoted(text)} is in the year ${date.slice(0, 4)}, which cannot be meant. Enter the date again.`,
  );
}

/** RFC 3339, except that the offset is left out where the text has none: that is the location's own time. */
export function readInstant(text: string, order: DateOrder | undefined): string | BadValue {
  const date = readDate(text, order);
  if (date instanceof BadValue) return date;
  const [, hours, minutes, seconds = '00', fraction = '', half, utc, offset] =
    TIME.exec(text.normalize('NFKC')) ?? [];
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  const validOffset = !offset || /^.(0\d|1[0-4]):?([0-5]\d)?$/.test(offset);
  if (!(hour < 24 && Number(minutes) < 60 && Number(seconds) < 60 && validOffset)) {
    return new BadValue(
      'bad_time',
      `${quoted(text)} needs a time of day, such as ${date} 08:00, to tell what came before it and what after.`,
    );
  }
  return `${date}T${pad(hour)}:${minutes}:${seconds}${fraction.replace(',', '.')}${offset ?? (utc ? 'Z' : '')}`;
}
