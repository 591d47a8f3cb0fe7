import type { Refusal, RefusalCode } from '../refusal.js';

export type ErrorCode =
  | RefusalCode
  | 'idempotency_key_required'
  | 'unauthorized'
  | 'too_large'
  | 'invalid_file'
  | 'cursor_expired'
  | 'overloaded'
  | 'unavailable'
  | 'internal_error';

/** A request that ended outside the rules. Its message is fit to show to the caller. */
export class Failure extends Error {
  constructor(
    readonly code: ErrorCode,
    readonly detail: string,
    readonly facts: object = {},
  ) {
    super(detail);
  }

  static of({ code, detail, facts }: Refusal): Failure {
    return new Failure(code, detail, facts);
  }
}

/** SQLSTATEs for a server that is unreachable, stopping, out of room, read-only or too slow; then socket errors. */
const OUTAGE_CODE = /^(08|53|57|25006|25P03|55P03|ECONN|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|EHOST|ENET)/;
/** pg gives these no code, nor does TypeORM when a connection is lost between a transaction's statements. */
const OUTAGE_MESSAGE =
  /^(Connection terminated|timeout exceeded when|Client has encountered a connection|Query read timeout|Query runner already released)/;

/** Null for an error that is a fault of the service's own. */
export function asFailure(error: unknown): Failure | null {
  if (error instanceof Failure) return error;
  const { code = '', message = '', syscall } = error as Partial<NodeJS.ErrnoException>;
  const outage = OUTAGE_CODE.test(code) || OUTAGE_MESSAGE.test(message) || syscall === 'connect';
  return outage ? new Failure('unavailable', 'The database is unavailable.') : null;
}
