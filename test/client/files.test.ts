import { type Client, createClient, unwrap } from '../../packages/client/src/index.js';
import { ADMIN_KEY } from '../support/api.js';
import { eventually, type Service, startService } from '../support/service.js';

let service: Service;
let stockhold: Client;

beforeAll(async () => {
  service = await startService({ role: 'all' });
  stockhold = createClient({ url: service.api.url, key: ADMIN_KEY });
});
afterAll(() => service.stop());

test.each([
  ['text', (csv: string) => csv],
  ['bytes', (csv: string) => Buffer.from(csv)],
  ['a Blob', (csv: string) => new Blob([csv], { type: 'application/json' })],
])('uploads %s once though its answer is lost, and downloads the result', async (kind, fileOf) => {
  let attempts = 0;
  async function losingFirstAnswer(request: Request) {
    const response = await fetch(request);
    if (++attempts === 1) throw new Error('connection reset');
    return response;
  }
  const flaky = createClient({ url: service.api.url, key: ADMIN_KEY, fetch: losingFirstAnswer });
  const sku = `Crème ${kind}`;
  const result = await flaky.createImport(fileOf(`sku,qty\n${sku},7\n`), { mode: 'add', createItems: true });

  expect(result).toMatchObject({ ok: true, replayed: true });
  await eventually(async () =>
    expect((await unwrap(stockhold.getImport(result.data.id))).status).toBe('completed'),
  );
  const csv = await (await unwrap(stockhold.exportStock())).text();
  expect(csv).toMatch(new RegExp(`${sku},.*,7,`));
});

test('a bad file and a bad download are refusals like any other', async () => {
  expect(
    (await stockhold.createImport('sku,qty\nA,1.5\n', { mode: 'add', createItems: true })).refusal,
  ).toMatchObject({
    code: 'invalid_file',
    problems: [{ row: 2, column: 'qty' }],
  });
  expect((await createClient({ url: service.api.url }).exportStock()).refusal.code).toBe('unauthorized');
});

test('a file past the limit is refused without being sent again', async () => {
  const result = await stockhold.createImport(
    Buffer.alloc(110 * 1024 * 1024),
    { mode: 'add' },
    { retries: 0 },
  );
  expect(result.refusal.code).toBe('too_large');
});
