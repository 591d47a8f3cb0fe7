import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterTest } from '../cluster/fixtures.js';
import { linesOf } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { eventually, spawnService } from '../support/service.js';
import { started } from './fixtures.js';

const [TRACE, UNSAMPLED, PARENT] = ['a'.repeat(32), 'b'.repeat(32), 'c'.repeat(16)];

test("a request's span continues its trace and links to its batch, and is sent before the process ends", async () => {
  const exports = [];
  const collector = createServer(async (request, response) => {
    exports.push(...((await json(request)) as any).resourceSpans);
    response.end('{}');
  });
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => collector.close());
  const service = await started(
    spawnService({
      DATABASE_URL: (await TestDatabase.create()).url,
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(collector.address() as any).port}`,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    }),
  );
  await service.api.item('A', {}, 2);
  const reserve = (traceparent: string) =>
    service.api.post(
      '/v1/reservations',
      { lines: linesOf({ A: 1 }) },
      { traceparent, 'x-request-id': 'r-1' },
    );
  await reserve(`00-${UNSAMPLED}-${PARENT}-00`);
  await Promise.all([1, 2, 3].map(() => reserve(`00-${TRACE}-${PARENT}-01`)));
  await service.stop();

  expect(exports[0].resource.attributes).toContainEqual({
    key: 'service.name',
    value: { stringValue: 'stockhold' },
  });
  const spans = exports.flatMap((it) => it.scopeSpans).flatMap((it) => it.spans);
  const requests = spans.filter(({ name }) => name === 'POST /v1/reservations');
  expect(requests).toMatchObject(Array(3).fill({ traceId: TRACE, parentSpanId: PARENT }));
  const valueOf = (span, name: string) =>
    Object.values(span.attributes.find(({ key }) => key === name).value)[0];
  expect(requests.map((it) => valueOf(it, 'http.response.status_code')).sort()).toEqual([201, 409, 409]);
  for (const request of requests) {
    expect(valueOf(request, 'stockhold.request_id')).toBe('r-1');
    const batch = spans.find(({ spanId }) => spanId === request.links[0].spanId);
    expect([batch.name, valueOf(batch, 'stockhold.lane')]).toEqual(['batch', 'checkout']);
    expect(Math.abs(batch.startTimeUnixNano - request.startTimeUnixNano)).toBeLessThan(30e9);
  }
});

test('X-Request-Id comes back on every kind of answer, and is logged', async () => {
  const { api, output } = await started(spawnService({ DATABASE_URL: (await TestDatabase.create()).url }));
  const headers = { 'x-request-id': 'order 17/"a"' };
  const answers = await Promise.all([
    api.put('/v1/items/A', {}, headers),
    api.post('/v1/reservations', { lines: [] }, headers),
    api.get('/v1/items', { ...headers, authorization: undefined }),
    api.get('/v1/exports/stock.csv', headers),
    api.get('/v1/items/%E0', headers),
    api.get('/v1/nowhere', headers),
  ]);
  expect(answers.map((it) => it.headers.get('x-request-id'))).toEqual(Array(6).fill('order 17/"a"'));
  await eventually(() => expect(output()).toContain(`"requestId":${JSON.stringify('order 17/"a"')}`));
  expect((await api.get('/healthz', { 'x-request-id': 'x'.repeat(201) })).headers.has('x-request-id')).toBe(
    false,
  );
});
