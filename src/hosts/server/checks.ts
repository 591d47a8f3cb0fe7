import type { FastifyRequest } from 'fastify';
import { fingerprintOf } from '../../engine/idempotency.js';
import { invalidField, Refusal } from '../../refusal.js';
import { LIMITS } from '../../limits.js';
import { Failure } from '../../platform/failure.js';
import { validatorOf } from '../../platform/validation/validator.js';
import { DryRunQuery, type RouteSpec } from '../../platform/http/route.js';

// eslint-disable-next-line @typescript-eslint/no-extraneous-class -- the DTO of a route that takes no fields
class Nothing {}

const QUOTED = /^"(.*)"$/;

/** The parts of a request that are checked. The Nest module has them without HTTP. */
type Checked = Pick<FastifyRequest, 'params' | 'query' | 'body' | 'headers' | 'caller'>;

/** Builds the check of a route's parameters, body and Idempotency-Key. It also completes `request.caller`. */
export function checksOf(spec: RouteSpec, isWrite: boolean): (request: Checked) => Refusal | Failure | null {
  const params = spec.params && validatorOf(spec.params, 'text');
  const query = validatorOf(spec.previews ? DryRunQuery : (spec.query ?? Nothing), 'text');
  const body = isWrite && !spec.upload ? validatorOf(spec.body ?? Nothing) : null;
  const { idempotencyKey: rule } = spec;

  return (request) => {
    const badPath = params?.(request.params);
    if (badPath)
      return badPath.detail.startsWith('id ')
        ? new Refusal('not_found', `Nothing has that id: ${badPath.detail}.`)
        : badPath;
    if (body && request.body === undefined) request.body = {};
    const refusal = (spec.scopes === 'public' ? null : query(request.query)) ?? body?.(request.body);
    const { caller, headers } = request;
    if (refusal || !caller || !isWrite || rule === 'ignored') return refusal ?? null;

    if (spec.leased) caller.leaseToken = headers['lease-token'] as string | undefined;
    if (spec.previews && (request.query as DryRunQuery).dryRun) {
      caller.dryRun = true;
      return null;
    }
    const key = (headers['idempotency-key'] as string | undefined)?.replace(QUOTED, '$1');
    if (!key) {
      const required = typeof rule === 'function' ? rule(request as never) : rule === 'required';
      return required
        ? new Failure(
            'idempotency_key_required',
            'Send an Idempotency-Key header, and the same one with every retry.',
          )
        : null;
    }
    if (key.length > LIMITS.idempotencyKeyLength) {
      return invalidField('Idempotency-Key', `must be at most ${LIMITS.idempotencyKeyLength} characters`);
    }
    const asked = [spec.id, params && request.params, spec.query && request.query, body && request.body];
    caller.idempotency = { key, fingerprint: fingerprintOf(asked) };
    return null;
  };
}
