import * as fc from 'fast-check';
import { linesOf, ok } from '../support/api.js';
import { startService } from '../support/service.js';
import { NO_ID, operationsOf, tally } from './fixtures.js';

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const RUNS = Number(process.env.FUZZ_RUNS ?? 100);

const { api, stop } = await startService({ webhookAllow: '127.0.0.1' });
afterAll(stop);
const document = await ok(api.get('/openapi.json'));

const cursor = (...key: string[]) => Buffer.from(key.join('\n')).toString('base64url');
// None of these is an HTTP URL, so the only webhook that can be registered is the service's own address.
const TEXTS = [
  ...[
    '',
    ' ',
    '\0',
    'a\0b',
    '\ud800',
    'a\udfff',
    '\n',
    '\u2028',
    '%',
    '\\',
    `'"{},`,
    'NULL',
    '__proto__',
    'constructor',
    '$1',
    ':sku',
  ],
  ...['x'.repeat(129), '💊'.repeat(128), '\u0958'.repeat(128), 'x'.repeat(5_000)],
  ...['-1', '0', '1.5', '1e3', '0x10', '2147483648', '9'.repeat(30), 'Infinity', 'NaN', 'true'],
  ...[
    '0000-01-01',
    '0001-01',
    '0099-12-31',
    '1969-12-31',
    '9999-12-31',
    '2031-02-30',
    '2031-13',
    'infinity',
    'now',
  ],
  ...[
    '0000-01-01T00:00:00Z',
    '1970-01-01T00:00:00Z',
    '9999-12-31T23:59:59-23:59',
    '2016-12-31T23:59:60Z',
    '2020-01-01 00:00:00+01',
    '+275760-09-13T00:00:00Z',
  ],
  ...[NO_ID, `urn:uuid:${NO_ID}`, NO_ID.replaceAll('-', '')],
];
const CURSORS = [
  ['\0'],
  ['x'],
  ['0'],
  ['-1'],
  ['9'.repeat(15)],
  ['9'.repeat(19)],
  [NO_ID],
  [`{${NO_ID}}`],
  ['1', '1'],
]
  .concat(
    ['0000-01-01', '2031-02-30', '9999-12-31', 'infinity'].flatMap((date) => [
      [date, 'a', 'b'],
      [date, '', '\0'],
    ]),
  )
  .map((key) => cursor(...key));
/** As JSON text, since JSON.stringify cannot write some of them. */
const VALUES = [
  ...TEXTS.map((text) => JSON.stringify(text)),
  ...[
    'null',
    'true',
    '[]',
    '{}',
    '[null]',
    '[[]]',
    '-0',
    '-1',
    '0.5',
    '1000000000',
    '-1000000000',
    '2147483648',
    '9007199254740993',
    '1e400',
  ],
  ...['{"__proto__":{"a":1}}', '{"toJSON":1,"toString":1,"length":1e9}', '{"\\u0000":"\\ud800"}'],
  '['.repeat(20_000) + ']'.repeat(20_000),
  '{"a":'.repeat(20_000) + '1' + '}'.repeat(20_000),
];
const HEADERS = [
  ...['', '""', '"', 'ÿ\t\\"{,}', 'NULL', 'k'.repeat(256)].flatMap((value) => [
    { 'idempotency-key': value },
    { 'lease-token': value },
  ]),
  ...['', 'text/plain', ';;', 'application/json; charset=utf-16', 'multipart/form-data'].map((value) => ({
    'content-type': value,
  })),
  ...['Bearer', 'Basic ÿ', `Bearer ${'ÿ'.repeat(9_000)}`].map((value) => ({ authorization: value })),
  ...[
    { 'content-encoding': 'gzip' },
    { accept: '*/ÿ' },
    { cookie: '=;%;a=%ff' },
    { origin: 'null' },
    { range: 'bytes=9-1' },
  ],
];
const BODIES = [
  '{',
  '\ufeff{}',
  Buffer.from([0x7b, 0xff, 0xfe, 0]),
  Buffer.from('PK\x03\x04'),
  '{}'.padEnd(2 ** 21 + 1),
];

/** What a field has when it is not the one at fault, so that a request gets as far as it can. */
const GOOD: Record<string, unknown[]> = {
  sku: ['PLAIN', 'LOT', 'LOT', 'KIT'],
  lot: ['L'],
  code: ['north', 'PLAIN', '(01)09506000134352(17)990100(10)L'],
  location: ['main', 'north'],
  locations: ['main', 'north'],
  from: ['main'],
  to: ['north'],
  expiresOn: ['2099-01'],
  expiresBefore: ['2099-01'],
  timeZone: ['UTC'],
  gtin: ['4006381333931'],
  asOf: ['2020-01-01T00:00:00Z'],
  url: [api.url],
  cursor: [''],
  mode: ['add'],
  waitSeconds: [0],
};

/** Its fields depend on each other in ways that its schema cannot say. */
const ADJUSTMENT_LINES = [
  { sku: 'PLAIN', delta: 1, location: 'north' },
  { sku: 'PLAIN', setTo: 1e9, expected: null },
  { sku: 'LOT', lot: 'L', setTo: 1e9, asOf: '2020-01-01T00:00:00Z' },
  { sku: 'LOT', lot: 'NEW', expiresOn: '2099-02', delta: 1 },
  { barcode: '(01)09506000134352(17)990100(10)L', delta: 1 },
];

const sometimes = (value: fc.Arbitrary<unknown>) =>
  fc.oneof({ weight: 2, arbitrary: fc.constant(undefined) }, value);

function good(schema: any, name: string): fc.Arbitrary<unknown> {
  if (schema.$ref?.endsWith('/AdjustmentLine')) return fc.constantFrom(...ADJUSTMENT_LINES);
  if (schema.$ref) return good(document.components.schemas[schema.$ref.split('/').at(-1)], name);
  if (schema.anyOf) return good(schema.anyOf[0], name);
  const [type] = [schema.type].flat();
  if (type === 'array') return fc.array(good(schema.items, name), { minLength: 1, maxLength: 2 });
  if (GOOD[name] ?? schema.enum) return fc.constantFrom(...(GOOD[name] ?? schema.enum));
  if (type === 'integer') return fc.constantFrom(schema.minimum ?? 0, 1, 1, 1, schema.maximum ?? 1);
  if (type === 'boolean') return fc.boolean();
  if (type !== 'object') return fc.constant(schema.format === 'uuid' ? NO_ID : 'text');
  const fields = Object.entries(schema.properties ?? {}).map(([key, it]) => [
    key,
    schema.required?.includes(key) ? good(it, key) : sometimes(good(it, key)),
  ]);
  return fc.record(Object.fromEntries(fields));
}

/** The value as JSON, with its `nth` part, counted round and round, replaced. */
function spoilt(value: unknown, nth: number, replacement: string) {
  let parts = 0;
  JSON.stringify(value, (_key, part) => (parts++, part));
  let left = nth % parts;
  return JSON.stringify(value, (_key, part) => (left-- === 0 ? '@' : part)).replace('"@"', () => replacement);
}

const encoded = (value: unknown) =>
  Array.from(Buffer.from(String(value)), (byte) => `%${byte.toString(16).padStart(2, '0')}`).join('');
const BAD_PARAMETERS = [
  ...[...TEXTS, ...CURSORS].map(encoded),
  '%',
  '%ff',
  '%ed%a0%80',
  'a&limit=1&limit=2&a[b]=c',
];

/** Requests that fit the route's schema, with extreme values or with one thing spoilt. */
function requestsFor({ path, method, parameters, requestBody }, ids: string[]) {
  const json = requestBody?.content['application/json']?.schema;
  const inUrl = parameters.filter((it) => it.in !== 'header');
  const values = inUrl.map(({ name, schema, required }) => {
    const value = (name === 'id' ? fc.constantFrom(...ids) : good(schema, name)).map(encoded);
    return required ? value : sometimes(value);
  });
  const faults = fc.oneof(
    { weight: 3, arbitrary: fc.constant({}) },
    { weight: 1, arbitrary: fc.record({ headers: fc.constantFrom(...HEADERS) }) },
    {
      weight: inUrl.length > 0 ? (json ? 1 : 6) : 0,
      arbitrary: fc.record({ parameter: fc.constantFrom(...BAD_PARAMETERS) }),
    },
    {
      weight: inUrl.some((it) => it.name === 'cursor') ? 2 : 0,
      arbitrary: fc.record({ forged: fc.constantFrom(...CURSORS) }),
    },
    { weight: json ? 8 : 0, arbitrary: fc.record({ value: fc.constantFrom(...VALUES) }) },
    { weight: method === 'GET' ? 0 : 1, arbitrary: fc.record({ raw: fc.constantFrom(...BODIES) }) },
  );
  const content = json ? good(json, '') : fc.constant(requestBody && 'sku,on_hand\nPLAIN,1\n');
  return fc.tuple(fc.tuple(...values), content, faults, fc.nat()).map(([given, body, fault, nth]: any) => {
    let [url, query] = [path, ''];
    for (const [at, { name, in: place }] of inUrl.entries()) {
      const bad =
        name === 'cursor' && fault.forged
          ? fault.forged
          : at === nth % inUrl.length
            ? fault.parameter
            : undefined;
      const text = bad ?? given[at];
      if (place === 'path') url = url.replace(`{${name}}`, () => text);
      else if (text !== undefined) query += `${query ? '&' : '?'}${name}=${text}`;
    }
    const headers = {
      ...(requestBody && { 'content-type': Object.keys(requestBody.content)[0] }),
      ...fault.headers,
    };
    return {
      url: url + query,
      body: fault.raw ?? (fault.value ? spoilt(body, nth, fault.value) : body),
      headers,
    };
  });
}

/** Real things for a route to work on. */
async function idsFor(path: string): Promise<string[]> {
  if (!path.includes('{id}')) return [NO_ID];
  const makers = {
    async reservations() {
      const cart = { PLAIN: 99, LOT: 99, KIT: 99 };
      const orders = [await api.hold(cart), await api.paid(cart)];
      await ok(
        api.act(orders[1], 'fulfill', {
          lines: [{ sku: 'LOT', lot: 'L', quantity: 50 }, ...linesOf({ PLAIN: 50 })],
        }),
      );
      return orders;
    },
    keys: async () => [await ok(api.post('/v1/keys', { client: 'spare', scope: 'read' }))],
    async webhooks() {
      // Refused once there are too many, and then any will do.
      await api.post('/v1/webhooks', { url: api.url });
      return (await ok(api.get('/v1/webhooks?limit=1'))).data;
    },
    imports: async () => [
      await ok(
        api.post('/v1/imports?mode=add&createItems=true&again=apply', 'sku,on_hand\nFILED,1\n', {
          'content-type': 'text/csv',
        }),
      ),
    ],
  };
  return (await makers[path.split('/')[2]]?.())?.map((it) => it.id) ?? [NO_ID];
}

beforeAll(async () => {
  await ok(api.put('/v1/locations/north', {}));
  await Promise.all([
    api.item('BYSTANDER', {}, 1e9),
    api.item('PLAIN'),
    api.item('LOT', { tracking: 'lot', gtin: '9506000134352' }),
  ]);
  const plenty = [
    { sku: 'PLAIN', delta: 1e9 },
    { sku: 'LOT', lot: 'L', expiresOn: '2099-01', delta: 1e9 },
  ];
  await api.receive(...Array(500).fill(plenty).flat());
  await api.item('KIT', { components: linesOf({ PLAIN: 1 }) });
});

test.each(operationsOf(document).map((it) => [`${it.method} ${it.path}`, it]))(
  '%s answers bad requests with problems, and harms no good one beside them',
  async (_name, operation) => {
    const ids = await idsFor(operation.path);
    const requests = await fc.sample(fc.noBias(requestsFor(operation, ids)), {
      seed: SEED,
      numRuns: operation.parameters.length > 0 || operation.requestBody ? RUNS : 10,
    });
    const [faults, bystanders] = [[], []];
    for (let at = 0; at < requests.length; at += 20) {
      const sent = requests.slice(at, at + 20).map(async ({ url, body, headers }) => {
        const answer = await api.send(operation.method, url, body, headers);
        // Only a few files are read at once, and the rest are rightly told to come back.
        if (operation.path === '/v1/imports' && answer.body.code === 'overloaded') return;
        if (answer.status >= 500 || (answer.status >= 400 && !answer.body.code))
          faults.push(
            [answer.status, url, JSON.stringify(headers), JSON.stringify(body)].join(' ').slice(0, 500),
          );
      });
      const beside = [api.reserve({ BYSTANDER: 1 }), api.adjust('found', { sku: 'BYSTANDER', delta: 1 })];
      await Promise.all(sent);
      bystanders.push(...(await Promise.all(beside)));
    }
    expect(faults).toEqual([]);
    expect(tally(bystanders)).toEqual({ 201: bystanders.length });
  },
);

test('the books are in order afterwards', async () => {
  expect(await api.audit()).toEqual({ ok: true, problems: [] });
});
