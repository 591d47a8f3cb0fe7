import type { ArgumentsHost } from '@nestjs/common';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type {
  FastifyContextConfig,
  FastifyInstance,
  FastifyReply,
  FastifyRequest,
  onRequestHookHandler,
  RouteOptions,
} from 'fastify';
import { Answer } from '../../engine/answer.js';
import { Engine } from '../../engine/engine.js';
import { OVERLOADED, type WaitingLine } from '../../engine/waiting-line.js';
import { invalidField, Refusal } from '../../refusal.js';
import { LIMITS } from '../../limits.js';
import { Failure } from '../../platform/failure.js';
import { Asker, askers } from '../../platform/http/asker.js';
import { Log } from '../../platform/log.js';
import { checksOf } from './checks.js';
import { LARGE_BODY_BYTES, LargeBodies } from './large-bodies.js';
import { asProblem, failureOf, refuse } from '../../features/problem.js';
import { allows, type Identity, type RouteSpec, type Scope } from '../../platform/http/route.js';
import { requestIdOf } from './request-id.js';
import { Shedder } from './shedder.js';

/** Answers at once when it can, which is nearly always: a promise for each request is a cost that shows. */
export type Identify = (request: FastifyRequest) => Identity | Failure | Promise<Identity | Failure>;

export interface RouteEntry {
  method: string;
  url: string;
  spec: RouteSpec;
}

function shed(reply: FastifyReply, shedder: Shedder): void {
  refuse(reply.header('retry-after', shedder.secondsToWait()), OVERLOADED);
}

export function newAdapter(): FastifyAdapter {
  return new FastifyAdapter({
    bodyLimit: LIMITS.bodyBytes,
    // A name may take twelve characters for each of its own once percent-encoded; 500 SKUs must fit in a query.
    routerOptions: { maxParamLength: 4_096 },
    http: { maxHeaderSize: 128 * 1024 },
    requestTimeout: 600_000,
    // A request that has arrived during shutdown is served, and its connection then closed.
    return503OnClosing: false,
    skipMiddie: true,
    frameworkErrors: (error: Error, _request: FastifyRequest, reply: FastifyReply) => {
      refuse(reply, invalidField('path', `is not valid: ${error.message.slice(0, 200)}`));
    },
  });
}

/** Gives every route its checks and every error its problem. Call it before the routes exist; it returns their list. */
export function installPipeline(
  app: NestFastifyApplication,
  identify: Identify,
  servesApi: boolean,
): RouteEntry[] {
  const fastify = app.getHttpAdapter().getInstance();
  const log = app.get(Log);
  const routes: RouteEntry[] = [];
  const shedder = new Shedder();
  const gate = shedWhenCrowded(app.get(Engine).lanes.checkout.waiting, shedder);
  fastify.decorateRequest('caller', null).decorateReply('errorCode', null);
  parseBodies(fastify);

  fastify.addHook('onRoute', (route) => {
    const spec = route.config?.spec;
    const method = String(route.method);
    if (!spec) {
      if (route.url.startsWith('/v1'))
        throw new Error(`${method} ${route.url} has no @Route, so it would be open to all`);
      return;
    }
    const isWrite = method !== 'GET' && method !== 'HEAD';
    if (method !== 'HEAD') routes.push({ method, url: route.url, spec });
    if (spec.scopes !== 'public')
      route.onRequest = [authorise(spec.scopes, identify), ...(spec.shedFirst ? [gate] : [])];
    if (!servesApi && route.url.startsWith('/v1')) route.onRequest = notServed;
    const check = checksOf(spec, isWrite);
    route.preHandler = (request, reply, done) => {
      const refusal = check(request);
      if (refusal) refuse(reply, refusal);
      else if (isWrite || !request.caller) done();
      else askers.run(new Asker(request.caller.client, reply.raw), done);
    };
    if (spec.direct) route.handler = directly(app, route.config!, spec);
    route.preSerialization = serialiseOutcome;
    // Checkout's record is the ledger; a log line for each of its requests would only slow it.
    const isCheckout = spec.scopes !== 'public' && spec.scopes.includes('checkout');
    if (log.debugging || (isWrite && !isCheckout)) route.onResponse = logRequest(log, spec);
  });

  app.useGlobalFilters({
    catch(error: unknown, host: ArgumentsHost) {
      const reply = host.switchToHttp().getResponse<FastifyReply>();
      const failure = failureOf(error);
      const { request } = reply;
      if (!failure)
        log.error(
          { err: error, route: request.routeOptions.url, requestId: requestIdOf(request) },
          'a request failed',
        );
      if (failure === OVERLOADED)
        shedder.defer(() => {
          shed(reply, shedder);
        });
      else
        refuse(reply, failure ?? new Failure('internal_error', 'The service failed; its log has the cause.'));
    },
  });
  return routes;
}

/** Runs before the body is read, so that a stranger cannot make the service parse anything. */
function authorise(scopes: Scope[], identify: Identify): onRequestHookHandler {
  return (request, reply, done) => {
    const admit = (identity: Identity | Failure) => {
      if (identity instanceof Failure) {
        refuse(reply, identity);
      } else if (!allows(scopes, identity.scope)) {
        const needed = [...new Set([...scopes, 'admin'])].join(' or ');
        refuse(
          reply,
          new Failure('forbidden', `This key's scope is ${identity.scope}; the route needs ${needed}.`),
        );
      } else {
        request.caller = {
          client: identity.client,
          scope: identity.scope,
          idempotency: undefined,
          leaseToken: undefined,
        };
        done();
      }
    };
    const identity = identify(request);
    if (identity instanceof Promise) identity.then(admit, done);
    else admit(identity);
  };
}

/** Runs before the body is read, which makes a refusal cheap. There may be room again by the request's turn. */
function shedWhenCrowded(line: WaitingLine, shedder: Shedder): onRequestHookHandler {
  return (request, reply, done) => {
    const { client } = request.caller!;
    if (!line.isCrowdedFor(client)) done();
    else
      shedder.defer(() => {
        if (line.isCrowdedFor(client)) shed(reply, shedder);
        else done();
      });
  };
}

function directly(
  app: NestFastifyApplication,
  { controller, action }: FastifyContextConfig,
  { status = 200 }: RouteSpec,
): RouteOptions['handler'] {
  const instance: unknown = app.get(controller!);
  return (request, reply) => {
    void reply.code(status);
    return action!.call(instance, request);
  };
}

const notServed: RouteOptions['onRequest'] = (_request, reply) => {
  refuse(
    reply,
    new Failure('not_found', 'This process is a worker; it serves only health checks and metrics.'),
  );
};

const asIs = (body: string): string => body;

const serialiseOutcome: RouteOptions['preSerialization'] = (request, reply, payload, done) => {
  if (payload instanceof Answer) {
    if (payload.created) void reply.code(201);
    if (request.caller?.dryRun) void reply.code(200);
    if (payload.replayed) void reply.header('idempotent-replayed', 'true');
    void reply.serializer(asIs);
    done(null, payload.json);
  } else {
    done(null, payload instanceof Refusal ? asProblem(reply, payload) : payload);
  }
};

function logRequest(log: Log, { id }: RouteSpec): RouteOptions['onResponse'] {
  return (request, { statusCode, errorCode, elapsedTime }, done) => {
    log.info(
      {
        route: id,
        requestId: requestIdOf(request),
        client: request.caller?.client,
        status: statusCode,
        code: errorCode ?? undefined,
        ms: Math.round(elapsedTime),
      },
      'request',
    );
    done();
  };
}

/** A key such as __proto__ needs no filter: a DTO refuses it as unknown, and metadata is never merged. */
function parseJson(text: string, done: (error: Error | null, body?: unknown) => void): void {
  let body: unknown;
  try {
    body = text === '' ? undefined : JSON.parse(text);
  } catch (error) {
    done(Failure.of(invalidField('body', `is not valid JSON: ${(error as Error).message}`)));
    return;
  }
  done(null, body);
}

function parseBodies(fastify: FastifyInstance): void {
  fastify.removeAllContentTypeParsers();
  const large = new LargeBodies();
  fastify.addContentTypeParser('application/json', { parseAs: 'string' }, (request, text: string, done) => {
    if (text.length < LARGE_BODY_BYTES) {
      parseJson(text, done);
      return;
    }
    const admitted = large.admit(request.caller?.client ?? '', text.length, () => {
      parseJson(text, done);
    });
    if (!admitted) done(OVERLOADED);
  });
  fastify.addContentTypeParser('*', (request, stream, done) => {
    const { 'content-length': length = '0', 'transfer-encoding': chunked } = request.headers;
    if (request.routeOptions.config.spec?.upload) done(null, stream);
    else if (request.is404 || (length === '0' && !chunked)) done(null, undefined);
    else done(Failure.of(invalidField('Content-Type', 'must be application/json')));
  });
}
