import { type IncomingHttpHeaders, STATUS_CODES } from 'node:http';
import { POLICY } from './policy.js';

export interface Attempt {
  /** Null when there was no answer. */
  status: number | null;
  /** Null for a success. */
  error: string | null;
  /** Set when the endpoint asks to be left alone for a while. */
  restSeconds?: number;
}

/** The endpoint wants no more events. */
export const GONE = 410;
const OVERLOADED = [429, 502, 504];

/** Every HTTP date is in GMT, though one of its three forms does not say so. */
const instantOf = (date = ''): number => Date.parse(date.replace(/(?<=:\d\d \d{4})$/, ' GMT'));

/** A date is measured from the answer's own, since the endpoint's clock may differ from ours. */
function secondsAsked({ 'retry-after': header, date }: IncomingHttpHeaders): number {
  const asked = String(header);
  if (/^[\d.]+$/.test(asked)) return Number(asked);
  return (instantOf(asked) - (instantOf(String(date)) || Date.now())) / 1000;
}

/** What an answer means, by Standard Webhooks. */
export function attemptOf(status: number, headers: IncomingHttpHeaders): Attempt {
  if (status < 300) return { status, error: null };
  const error = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (status < 400) return { status, error: `${error}; redirects are not followed` };
  const asked = Math.min(secondsAsked(headers), POLICY.longestRetryAfterSeconds);
  if (asked > 0) return { status, error, restSeconds: asked };
  return { status, error, restSeconds: OVERLOADED.includes(status) ? POLICY.firstRetrySeconds : undefined };
}
