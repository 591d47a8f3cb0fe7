import { type Refusal, refusalOf, UnknownOutcomeError } from './api';

/** The labels that are not simply the API's name, spelt out. */
const LABELS: Partial<Record<string, string>> = {
  asOf: 'Counted at',
  backorderLimit: 'Backorder limit',
  days: 'Within days',
  delta: 'Quantity',
  expectedOn: 'Expected on',
  expiresOn: 'Expiry date',
  gtin: 'Barcode (GTIN)',
  lines: 'The list',
  lowStockThreshold: 'Low stock at',
  maxHoldSeconds: 'Longest hold',
  maxPerReservation: 'Limit per reservation',
  minShelfLifeDays: 'Days of shelf life needed',
  q: 'The search',
  setTo: 'Counted',
  sku: 'SKU',
  ttlSeconds: 'The new deadline',
  types: 'Events',
  url: 'URL',
};

function labelOf(path: string): string {
  const name = /(\w+)(\[\d+\])?$/.exec(path)?.[1] ?? path;
  return LABELS[name] ?? name.charAt(0).toUpperCase() + name.slice(1).replace(/[A-Z]/g, ' $&').toLowerCase();
}

/** The service's own words are for programmers: they speak of fields, headers and versions. */
function wordsFor(refusal: Refusal): string {
  switch (refusal.code) {
    case 'invalid_request':
      return refusal.errors.map(({ path, message }) => `${labelOf(path)} ${message}.`).join(' ');
    case 'item_leased':
      return `${refusal.owner} is counting ${refusal.sku ?? 'this item'}. Try again when that is done.`;
    case 'insufficient_stock':
      return refusal.detail.replace('send "moveOrders": true', 'tick "Also take units that orders hold"');
    case 'lot_required':
      return `${refusal.sku ?? 'The item'} needs a lot, and a new lot needs an expiry date or "No expiry".`;
    case 'stale_version':
      return 'Nothing was done: the order has changed since you opened this form. Close it, and look again.';
    case 'stale_count':
      return 'Nothing was saved: stock has moved since it was counted.';
    case 'idempotency_key_reused':
      return 'This was already saved, with other values. Check the history before you enter it again.';
    default:
      return refusal.detail;
  }
}

export const UNANSWERED =
  'No answer came, so this may or may not be saved. Send it again: it will not be done twice.';

export function messageOf(error: Error): string {
  const refusal = refusalOf(error);
  if (refusal) return wordsFor(refusal);
  if (!(error instanceof UnknownOutcomeError)) return error.message;
  return 'The service did not answer. Check the connection.';
}
