const DAY_MS = 86_400_000;

export const dateOf = (day: number | null): string | null =>
  day === null ? null : new Date(day * DAY_MS).toISOString().slice(0, 10);

// A batch formats the same few instants for every answer and event, and toISOString is slow.
const instants = new Map<number, string>();

export function instantOf(ms: number): string {
  let text = instants.get(ms);
  if (text === undefined) {
    if (instants.size >= 64) instants.clear();
    instants.set(ms, (text = new Date(ms).toISOString()));
  }
  return text;
}

/** The day that `YYYY-MM-DD` names, or the last day of `YYYY-MM`. NaN when there is no such day. */
export function dayOf(text: string): number {
  const match = /^([1-9]\d{3})-(0[1-9]|1[0-2])(?:-(\d\d))?$/.exec(text);
  if (!match) return NaN;
  const [year, month] = [Number(match[1]), Number(match[2])];
  const last = new Date(Date.UTC(year, month, 0)).getUTCDate();
  const day = match[3] === undefined ? last : Number(match[3]);
  return day >= 1 && day <= last ? Date.UTC(year, month - 1, day) / DAY_MS : NaN;
}
