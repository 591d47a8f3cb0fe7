import type { Refusal, Result } from './types.js';

/** No answer, or none that settles it. A write may have taken effect: repeat it with `idempotencyKey` to find out. */
export class UnknownOutcomeError extends Error {
  override readonly name = 'UnknownOutcomeError';

  constructor(
    message: string,
    readonly idempotencyKey: string | undefined,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A refusal where no value can be returned: from `unwrap` and from iterators. */
export class RefusedError extends Error {
  override readonly name = 'RefusedError';

  constructor(readonly refusal: Refusal) {
    super(refusal.detail);
  }
}

/** The data of a call that you expect to succeed. */
export async function unwrap<Data>(call: Result<Data> | Promise<Result<Data>>): Promise<Data> {
  const result = await call;
  if (!result.ok) throw new RefusedError(result.refusal);
  return result.data;
}
