import {
  propagation,
  ROOT_CONTEXT,
  type Span,
  type SpanContext,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { startNodeSdk } from '@opentelemetry/sdk-node';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Engine } from '../../engine/engine.js';
import { within } from '../../platform/time.js';
import { VERSION } from '../../platform/version.js';
import { requestIdOf } from './request-id.js';

const FLUSH_MS = 3_000;
const PROBES = new Set(['/healthz', '/readyz', '/metrics']);

interface Batch {
  lane: string;
  size: number;
  lockWaitMs: number;
  startedAt: number;
  endedAt: number;
  span?: SpanContext;
}

/** A span for each request, linked to one for the batch that decided it. Call it before the routes exist. */
export function installTracing(fastify: FastifyInstance, engine: Engine): void {
  // It takes everything else from the OTEL_* variables, but these attributes would override them.
  const { OTEL_SERVICE_NAME, OTEL_RESOURCE_ATTRIBUTES } = process.env;
  const named = Boolean(OTEL_SERVICE_NAME) || OTEL_RESOURCE_ATTRIBUTES?.includes('service.name=');
  const sdk = startNodeSdk({ resourceAttributes: named ? {} : { 'service.name': 'stockhold' } });
  const tracer = trace.getTracer('stockhold', VERSION);
  const spans = new WeakMap<FastifyRequest, Span>();
  /** By outcome, which is what a route answers with. */
  const batches = new WeakMap<object, Batch>();

  engine.on('batch', ({ lane, outcomes, lockWaitMs, startedAt, endedAt }) => {
    const batch = { lane, size: outcomes.length, lockWaitMs, startedAt, endedAt };
    for (const outcome of outcomes) batches.set(outcome, batch);
  });

  /** Under the first sampled request, so that a batch is recorded exactly when something links to it. */
  function spanOf({ lane, size, lockWaitMs, startedAt, endedAt }: Batch, parent: Span): SpanContext {
    const attributes = {
      'stockhold.lane': lane,
      'stockhold.batch.size': size,
      'stockhold.lock_wait_ms': lockWaitMs,
    };
    const span = tracer.startSpan(
      'batch',
      { startTime: startedAt, attributes },
      trace.setSpan(ROOT_CONTEXT, parent),
    );
    span.end(endedAt);
    return span.spanContext();
  }

  fastify.addHook('onRequest', (request, reply, done) => {
    const { method, headers, routeOptions } = request;
    if (!PROBES.has(routeOptions.url ?? '')) {
      // The route and not the URL, which holds references and SKUs.
      const attributes = {
        'http.request.method': method,
        'http.route': routeOptions.url,
        'stockhold.request_id': requestIdOf(request),
      };
      const name = routeOptions.url ? `${method} ${routeOptions.url}` : method;
      const span = tracer.startSpan(
        name,
        { kind: SpanKind.SERVER, attributes },
        propagation.extract(ROOT_CONTEXT, headers),
      );
      if (span.isRecording()) {
        spans.set(request, span);
        // Unlike `onResponse`, this comes for a caller who has hung up too.
        reply.raw.once('close', () => end(span, reply));
      }
    }
    done();
  });

  fastify.addHook('preSerialization', (request, _reply, payload, done) => {
    const [span, batch] = [spans.get(request), batches.get(payload as object)];
    if (span?.isRecording() && batch) span.addLink({ context: (batch.span ??= spanOf(batch, span)) });
    done(null, payload);
  });

  fastify.addHook('onClose', () =>
    within(
      FLUSH_MS,
      sdk.shutdown().catch(() => undefined),
    ),
  );
}

function end(span: Span, { raw, request, statusCode, errorCode }: FastifyReply): void {
  span.setAttributes({
    'http.response.status_code': raw.headersSent ? statusCode : undefined,
    'stockhold.client': request.caller?.client,
    'stockhold.error_code': errorCode ?? undefined,
  });
  if (statusCode >= 500 || !raw.writableFinished) span.setStatus({ code: SpanStatusCode.ERROR });
  span.end();
}
