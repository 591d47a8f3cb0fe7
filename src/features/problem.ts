import { ITEM_STATUSES, type ItemStatus } from '../inventory/records.js';
import { STATUS_CODES } from 'node:http';
import { HttpException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { LIMITS } from '../limits.js';
import type { Refusal } from '../refusal.js';
import { asFailure, Failure, type ErrorCode } from '../platform/failure.js';
import { About, List, OneOf, Optional, Str, Uuid, Whole, Nested } from '../platform/validation/fields.js';
import { ImportRemarkDto } from './imports/remarks.dto.js';
import { Unavailable } from './unavailable.dto.js';

export const STATUSES: Record<ErrorCode, number> = {
  invalid_request: 400,
  idempotency_key_required: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  insufficient_stock: 409,
  reservation_expired: 409,
  reference_in_use: 409,
  invalid_state: 409,
  stale_count: 409,
  stale_version: 409,
  lot_not_sellable: 409,
  item_leased: 409,
  cursor_expired: 410,
  too_large: 413,
  unknown_sku: 422,
  unknown_location: 422,
  unknown_lot: 422,
  lot_required: 422,
  lot_mismatch: 422,
  quantity_exceeded: 422,
  customer_required: 422,
  idempotency_key_reused: 422,
  invalid_file: 422,
  internal_error: 500,
  overloaded: 503,
  unavailable: 503,
};

class FieldError {
  @Str() path!: string;
  @Str() message!: string;
}

class Shortage {
  @Str() sku!: string;
  @Optional() @Str() @About('Where the request named one.') location?: string;
  @Optional() @Str() lot?: string;
  @Optional() @OneOf(ITEM_STATUSES) @About('For an item that is not active.') status?: ItemStatus;
  @Whole() requested!: number;
  @Whole() available!: number;
  @Nested(Unavailable) @About("Where the item's other units are.") unavailable!: Unavailable;
}

/** The body of an RFC 9457 error: how a `Refusal` or a `Failure` reaches the caller. */
export class Problem {
  @Str() title!: string;
  @Whole() status!: number;
  @OneOf(Object.keys(STATUSES)) code!: ErrorCode;
  @Str() detail!: string;
  @Optional() @List(FieldError) errors?: FieldError[];
  @Optional() @List(Shortage) shortages?: Shortage[];
  @Optional() @Uuid() @About('With reference_in_use: the reservation that has it.') reservationId?: string;
  @Optional()
  @List(ImportRemarkDto)
  @About('With invalid_file: one for each cause.')
  problems?: ImportRemarkDto[];
  @Optional() @Whole() problemCount?: number;
  @Optional() @Str() sku?: string;
  @Optional() @Str() @About('With item_leased: who holds the lease.') owner?: string;
  @Optional() @Whole() @About('With stale_version: the current one.') version?: number;
  @Optional() @Whole() @About('With stale_count: the current figure.') onHand?: number;
}

declare module 'fastify' {
  interface FastifyReply {
    /** Null unless the answer is a problem. */
    errorCode: ErrorCode | null;
  }
}

export function problemOf({ code, detail, facts }: Refusal | Failure): Problem & { type: string } {
  const status = STATUSES[code];
  return { ...facts, type: 'about:blank', title: STATUS_CODES[status]!, status, code, detail };
}

/** Gives the reply a problem's status and headers, and returns the body to send. */
export function asProblem(reply: FastifyReply, cause: Refusal | Failure): Problem {
  const problem = problemOf(cause);
  const { status, code } = problem;
  reply.errorCode = code;
  void reply.code(status).type('application/problem+json');
  if (status === 503 && !reply.hasHeader('retry-after')) void reply.header('retry-after', '1');
  if (status === 401) void reply.header('www-authenticate', 'Bearer');
  return problem;
}

export function refuse(reply: FastifyReply, cause: Refusal | Failure): void {
  void reply.send(JSON.stringify(asProblem(reply, cause)));
}

/** Null for an error that is the service's own fault. Fastify's and Nest's errors carry a status. */
export function failureOf(error: unknown): Failure | null {
  const status =
    error instanceof HttpException ? error.getStatus() : (error as { statusCode?: number }).statusCode;
  if (status === undefined || status >= 500) return asFailure(error);
  if (status === 404) return new Failure('not_found', 'There is no such route; /docs lists them.');
  if (status === 413)
    return new Failure('too_large', `A JSON body may be at most ${LIMITS.bodyBytes} bytes.`);
  const message = (error as Error).message.slice(0, 300);
  return new Failure('invalid_request', message, { errors: [{ path: 'request', message }] });
}
