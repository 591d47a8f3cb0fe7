export interface StockholdOptions {
  /** Where Stockhold is, such as `http://127.0.0.1:3000`. */
  url: string;
  /** A key with the scope `shop`, of a client that no other shop uses. */
  key: string;
  /** How long a shopper has to pay. Unless given, Stockhold's own setting. */
  holdSeconds?: number;
  /** Logs what the first sync would do, and otherwise leaves the shop as it is. */
  dryRun?: boolean;
}

export const OPTIONS = Symbol('StockholdOptions');

const WEEK_SECONDS = 7 * 24 * 3600;

export function checkOptions({ url, key, holdSeconds = 1 }: Partial<StockholdOptions>): void {
  if (!/^https?:$/.test(URL.parse(url ?? '')?.protocol ?? ''))
    throw new Error('StockholdPlugin.init needs a "url" that starts with http:// or https://.');
  if (!key) throw new Error('StockholdPlugin.init needs a "key" with the scope "shop".');
  if (!Number.isInteger(holdSeconds) || holdSeconds < 1 || holdSeconds > WEEK_SECONDS)
    throw new Error(
      `StockholdPlugin.init needs "holdSeconds" to be a whole number from 1 to ${WEEK_SECONDS}.`,
    );
}
