const NAME = new Intl.DateTimeFormat(undefined, { month: 'long', year: 'numeric', timeZone: 'UTC' });

/** Months are written YYYY-MM. */
export function monthAfter(month: string, count = 1): string {
  const date = new Date(month);
  date.setUTCMonth(date.getUTCMonth() + count);
  return date.toISOString().slice(0, 7);
}

export const nameOf = (month: string): string => NAME.format(new Date(month));

/** The instant at which a month begins in a time zone. */
export function startOf(month: string, timeZone: string): string {
  const midnight = Date.parse(month);
  const offsetAt = (at: number) =>
    Date.parse(`${new Date(at).toLocaleString('sv', { timeZone }).replace(' ', 'T')}Z`) - at;
  // Twice, since the clocks may change between the first guess and midnight there.
  return new Date(midnight - offsetAt(midnight - offsetAt(midnight))).toISOString();
}
