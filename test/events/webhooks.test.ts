import { isIP } from 'node:net';
import { configOf } from '../../src/platform/config.js';
import { AddressGuard, Resolver } from '../../src/features/webhooks/address-guard.js';
import { POLICY } from '../../src/features/webhooks/policy.js';
import { Transport } from '../../src/features/webhooks/transport.js';
import { type Api, ok } from '../support/api.js';
import { type Service, startService } from '../support/service.js';
import { addEvents, deliveries, startReceiver, subscribe } from './support.js';

const names: Record<string, string[]> = {};
const resolver = {
  async resolve(name: string) {
    if (!names[name]) throw Object.assign(new Error(`${name} is unknown`), { code: 'ENOTFOUND' });
    return names[name].map((address) => ({ address, family: isIP(address) }));
  },
} as Resolver;
const guardAllowing = (webhookAllow: string) => new AddressGuard(configOf({ webhookAllow }), resolver);

describe('the address guard', () => {
  // prettier-ignore
  test.each([
    '127.0.0.1', '0.0.0.0', '10.0.0.1', '172.16.0.1', '192.168.1.1', '169.254.0.1', '100.64.0.1', '224.0.0.1',
    '::1', '::', 'fe80::1', 'fd00::1', 'fec0::1', '::ffff:7f00:1', '::7f00:1', '64:ff9b::a00:1', '2002:a00:1::',
  ])('does not permit %s', (address) => {
    expect(guardAllowing('').permits(address)).toBe(false);
  });

  test('permits public addresses, and the private ones that are listed', () => {
    const guard = guardAllowing('10.1.0.0/16, 192.168.1.5,fd00::/8');
    const listed = ['10.1.2.3', '::ffff:10.1.2.3', '192.168.1.5', 'fd00::1'];
    const permitted = ['93.184.216.34', '2606:2800::1', ...listed];
    expect([...permitted, '10.2.0.1', '192.168.1.6', '::1'].filter((it) => guard.permits(it))).toEqual(
      permitted,
    );
  });

  test.each(['erp:8080', 'http://erp', '10.0.0.0/33', '*'])('names %s as a bad entry', (entry) => {
    expect(() => guardAllowing(entry)).toThrow(`STOCKHOLD_WEBHOOK_ALLOW: "${entry}"`);
  });

  test("leaves out a name's private addresses", async () => {
    names['mixed.test'] = ['127.0.0.1', '93.184.216.34'];
    expect(await guardAllowing('').addressesOf('mixed.test')).toEqual([
      { address: '93.184.216.34', family: 4 },
    ]);
  });

  test.each([
    ['rebound.test', '', 0],
    ['127.0.0.1', '', 0],
    ['rebound.test', 'other.test', 0],
    ['rebound.test', 'Rebound.test', 1],
    ['rebound.test', '127.0.0.0/8', 1],
  ])('judges the address connected to: %s, allowing "%s"', async (host, allow, requests) => {
    const guard = guardAllowing(allow);
    names['rebound.test'] = ['93.184.216.34'];
    expect(await guard.refusalOf('http://rebound.test/')).toBeNull();
    names['rebound.test'] = ['127.0.0.1'];

    const [receiver, transport] = [
      await startReceiver(),
      new Transport(guard, { installationId: 'test' } as never),
    ];
    const send = transport.to(`http://${host}:${receiver.port}/`, ['whsec_c2VjcmV0']);
    const { error } = await send({ id: 1, type: 'stock.out', createdAt: new Date(), body: '{}' });
    await transport.close();
    receiver.stop();
    expect(receiver.requests).toHaveLength(requests);
    expect(error).toEqual(requests ? null : expect.stringContaining('STOCKHOLD_WEBHOOK_ALLOW'));
  });
});

// This service runs no jobs, so it connects to nothing.
describe('managing webhooks', () => {
  const url = 'https://erp.test/hook';
  let service: Service;
  let api: Api;

  beforeAll(async () => {
    ({ api } = service = await startService());
    service.app.get(Resolver).resolve = resolver.resolve;
    names['internal.test'] = ['127.0.0.1'];
  });
  afterAll(() => service.stop());

  test.each([
    ['http://127.0.0.1/', /STOCKHOLD_WEBHOOK_ALLOW/],
    ['http://2130706433/', /127.0.0.1 is not at a public address/],
    ['http://[::ffff:127.0.0.1]/', /STOCKHOLD_WEBHOOK_ALLOW/],
    ['http://INTERNAL.test/', /internal.test is not at a public address/],
    ['ftp://erp.test/', /https:\/\//],
    ['erp.test/hook', /whole URL/],
    ['https://user:password@erp.test/', /user name or password/],
  ])('refuses %s, new or as an edit', async (bad, detail) => {
    const { id } = await subscribe(api, url);
    const problem = { status: 400, errors: [{ path: 'url' }], detail: expect.stringMatching(detail) };
    expect((await api.post('/v1/webhooks', { url: bad })).body).toMatchObject(problem);
    expect((await api.patch(`/v1/webhooks/${id}`, { url: bad })).body).toMatchObject(problem);
    expect((await ok(api.get(`/v1/webhooks/${id}`))).url).toBe(url);
  });

  test('an edit keeps what it leaves out, and a deleted webhook is gone', async () => {
    const { secret: _secret, ...webhook } = await subscribe(api, url, {
      types: ['stock.*'],
      description: 'ERP',
    });
    const path = `/v1/webhooks/${webhook.id}`;
    expect(await ok(api.patch(path, { enabled: false }))).toEqual({ ...webhook, enabled: false });
    expect(await ok(api.patch(path, { types: null }))).toEqual({ ...webhook, enabled: false, types: null });
    expect(await ok(api.patch(path, { types: ['lot.*'] }))).toMatchObject({ types: ['lot.*'] });
    expect((await api.patch(path, { types: [] })).status).toBe(400);

    await addEvents(service.db, 1, 'lot.expired');
    const [delivery] = await deliveries(api, webhook);
    expect((await api.delete(path)).status).toBe(204);
    const answers = await Promise.all([
      api.get(path),
      api.patch(path, { enabled: true }),
      api.delete(path),
      api.get(`${path}/deliveries`),
      ...['rotate-secret', 'deliveries/retry', 'deliveries/discard'].map((action) =>
        api.post(`${path}/${action}`),
      ),
      api.post(`/v1/deliveries/${delivery.id}/retry`),
      api.post('/v1/deliveries/nonsense/retry'),
    ]);
    expect(answers.map(({ status }) => status)).toEqual(answers.map(() => 404));
  });

  test('a secret is shown once and is in no idempotency record', async () => {
    const create = () => ok(api.post('/v1/webhooks', { url }, { 'idempotency-key': 'create' }));
    const webhook = await create();
    const rotate = () =>
      ok(api.post(`/v1/webhooks/${webhook.id}/rotate-secret`, {}, { 'idempotency-key': 'rotate' }));
    const rotated = await rotate();
    expect([webhook.secret, rotated.secret]).toEqual([
      expect.stringMatching(/^whsec_/),
      expect.stringMatching(/^whsec_/),
    ]);
    expect([await create(), await rotate()]).toEqual([
      { ...webhook, secret: null },
      { ...rotated, secret: null },
    ]);
    const stored = await service.db.query('SELECT body FROM stockhold.idempotency');
    expect(JSON.stringify([stored, await ok(api.get('/v1/webhooks'))])).not.toContain('whsec_');
  });

  test('lists untried deliveries newest first, page by page', async () => {
    const webhook = await subscribe(api, url, { types: ['stock.low'] });
    for (const type of ['stock.low', 'stock.out', 'stock.low']) await addEvents(service.db, 2, type);
    const path = `/v1/webhooks/${webhook.id}/deliveries?status=pending&limit=3`;
    const first = await ok(api.get(path));
    const second = await ok(api.get(`${path}&cursor=${first.nextCursor}`));
    expect([...first.data, ...second.data].map(({ eventId }) => Number(eventId))).toEqual(
      (await service.db.events('stock.low')).map(({ id }) => id).toReversed(),
    );
    expect(second.nextCursor).toBeNull();
    expect(await deliveries(api, webhook, 'status=dead')).toEqual([]);
  });

  test('only admins may', async () => {
    const warehouse = await api.as('warehouse');
    expect((await warehouse.get('/v1/webhooks')).status).toBe(403);
    expect((await warehouse.post('/v1/webhooks', { url })).status).toBe(403);
  });

  test('parallel requests cannot pass the limit', async () => {
    await Promise.all(Array.from({ length: POLICY.endpoints }, () => api.post('/v1/webhooks', { url })));
    expect((await ok(api.get('/v1/webhooks?limit=1000'))).data).toHaveLength(POLICY.endpoints);
    expect((await api.post('/v1/webhooks', { url })).body.detail).toMatch(/at most 100 webhooks/);
  });
});
