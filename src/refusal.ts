export type RefusalCode =
  | 'invalid_request'
  | 'forbidden'
  | 'not_found'
  | 'insufficient_stock'
  | 'reservation_expired'
  | 'reference_in_use'
  | 'invalid_state'
  | 'stale_count'
  | 'stale_version'
  | 'lot_not_sellable'
  | 'item_leased'
  | 'unknown_sku'
  | 'unknown_location'
  | 'unknown_lot'
  | 'lot_required'
  | 'lot_mismatch'
  | 'quantity_exceeded'
  | 'customer_required'
  | 'idempotency_key_reused';

/** An expected "no". Whatever the command changed before returning one is undone. */
export class Refusal {
  constructor(
    readonly code: RefusalCode,
    readonly detail: string,
    readonly facts: object = {},
    /** The refusal is itself a decision, and the changes that record it are kept. */
    readonly binding = false,
  ) {}
}

export const quoted = (text: string): string => JSON.stringify(text);

export function invalidField(path: string, message: string): Refusal {
  return new Refusal('invalid_request', `${path} ${message}`, { errors: [{ path, message }] });
}
