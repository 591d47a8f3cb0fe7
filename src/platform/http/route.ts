import { applyDecorators, createParamDecorator, HttpCode, type Type } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyRequest } from 'fastify';
import { About, type Dto, Flag, Optional } from '../validation/fields.js';

export const SCOPES = ['read', 'checkout', 'till', 'shop', 'warehouse', 'admin'] as const;
export type Scope = (typeof SCOPES)[number];

export interface Identity {
  client: string;
  scope: Scope;
}

export interface Caller extends Identity {
  idempotency?: { key: string; fingerprint: string } | undefined;
  leaseToken?: string | undefined;
  /** Only on a route that `previews`. */
  dryRun?: boolean | undefined;
}

export class DryRunQuery {
  @Optional()
  @Flag()
  @About('Change nothing, and add a `preview` of the orders that would move or go short. It needs no key.')
  dryRun?: boolean;
}

/** All that is true of a route: its checks and its OpenAPI entry are both made from this. */
export interface RouteSpec {
  /** The OpenAPI operation's id. */
  id: string;
  summary: string;
  /** Admin keys may call every route, warehouse keys every one that lists `read`, and shop keys `checkout`. */
  scopes: Scope[] | 'public';
  params?: Dto;
  query?: Dto;
  body?: Dto;
  /** The body is a file of one of these types, left unread in `request.body` as a stream. */
  upload?: string[];
  status?: number;
  /** Other statuses of success. */
  also?: number[];
  /** A DTO, a page of them, or the media type of something that is not JSON. */
  returns?: Dto | { page: Dto } | string;
  /** Every write accepts a key. A function makes it required for some requests. */
  idempotencyKey?: 'required' | 'ignored' | ((request: { body: never; query: never }) => boolean);
  leased?: true;
  /** It takes `?dryRun=true`, and no `query` of its own. */
  previews?: true;
  /** Refused while checkout's line is nearly full, which leaves the rest of it to orders under way. */
  shedFirst?: true;
  /**
   * The method is called with the checked request as its one argument, and not through Nest, whose wrapper
   * is a tenth of what a reservation costs this process. Nest's parameter decorators then do nothing.
   */
  direct?: true;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    spec?: RouteSpec;
    controller?: Type;
    action?: (request: FastifyRequest) => unknown;
  }
  interface FastifyRequest {
    caller: Caller | null;
  }
}

/**
 * Stands in for guards, pipes and interceptors, which Nest would work through for each request.
 * A handler may return a plain value, an `Answer` or a `Refusal`, or throw a `Failure`.
 */
export const Route =
  (spec: RouteSpec): MethodDecorator =>
  (prototype, name, method) => {
    const config = { spec, controller: prototype.constructor, action: method.value };
    applyDecorators(HttpCode(spec.status ?? 200), RouteConfig(config))(prototype, name, method);
  };

export const CurrentCaller = createParamDecorator(
  (_data, context) => context.switchToHttp().getRequest<FastifyRequest>().caller,
);

const INCLUDED: Partial<Record<Scope, Scope>> = { warehouse: 'read', shop: 'checkout' };

export function allows(scopes: Scope[], scope: Scope): boolean {
  return scope === 'admin' || scopes.includes(scope) || scopes.includes(INCLUDED[scope] ?? scope);
}
