// Nothing counts twice.
import writeXlsx from 'write-excel-file/node';
import { type Api, ok } from '../support/api.js';
import { type Service, startService } from '../support/service.js';
import { csv, finish, imported, refused, upload } from './importing.js';

let service: Service;
let api: Api;
beforeAll(async () => ({ api } = service = await startService()));
afterAll(() => service.stop());

const ADD = 'mode=add&createItems=true';
const SKIPPING = `${ADD}&skipInvalid=true`;
const onHand = async (sku) => (await api.stock(sku)).onHand;
const rejected = ({ id }) => ok(api.get(`/v1/imports/${id}/rejected.csv`));

test.each(['', '&reference=DN-1'])(
  'a mended file adds only what is new, and the same again nothing %s',
  async (more) => {
    const skus = Array.from({ length: 10 }, (_, n) => `M${more.length}-${n}`);
    const total = async () => (await Promise.all(skus.map(onHand))).reduce((a, b) => a + b);
    const mended = csv('sku,qty', ...skus.map((sku) => `${sku},10`));
    const first = await imported(service, mended.replace(/([0-2]),10/g, '$1,ten'), SKIPPING + more);
    expect(first).toMatchObject({ applied: 7, rejected: 3 });

    expect(await refused(api, mended, SKIPPING + more)).toMatchObject([
      {
        code: 'already_applied',
        count: 7,
        message: expect.stringContaining(first.id),
        choices: [{ value: 'skip' }, { value: 'apply' }],
      },
    ]);
    expect(await imported(service, mended, `${ADD}&again=skip${more}`)).toMatchObject({
      applied: 3,
      skipped: 7,
      rejected: 0,
    });
    expect(await refused(api, mended, ADD + more)).toMatchObject([{ count: 10 }]);
    expect(await total()).toBe(100);
    await imported(service, mended, `${ADD}&again=apply${more}`);
    expect(await total()).toBe(200);
  },
);

test('with no reference only a whole repeat within 3 days is one; with one, any row at any time', async () => {
  await imported(service, 'sku,qty\nP-1,5\nP-2,5', ADD);
  await imported(service, 'sku,qty\nP-1,5\nP-3,5', ADD);
  const named = await imported(service, 'sku,qty\nP-1,5\nP-2,5', `${ADD}&reference=PO-7&fileName=po7.csv`);
  expect(named).toMatchObject({ reference: 'PO-7', fileName: 'po7.csv' });
  expect((await ok(api.get('/v1/movements?sku=P-2'))).data[0].reference).toBe('PO-7');
  await service.db.advance(3 * 86_400 + 1);
  await imported(service, 'sku,qty\nP-1,5\nP-2,5', ADD);
  await imported(service, 'sku,qty\nP-1,5\nP-1,5', `${ADD}&reference=PO-7&again=skip`);
  expect(await onHand('P-1')).toBe(25);
});

test('of twins sent at once through two processes, one is taken', async () => {
  const other = await startService({}, service.db);
  try {
    const answers = await Promise.all(
      [api, other.api, api, other.api].map((to) => upload(to, 'sku,qty\nTWIN,5', ADD)),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([202, 422, 422, 422]);
    await finish(service, answers.find(({ status }) => status === 202).body);
    expect(await onHand('TWIN')).toBe(5);
  } finally {
    await other.stop();
  }
});

describe('rejected.csv', () => {
  test('holds the rows refused in the check or later, and can be sent back', async () => {
    await api.item('R-LATE');
    const file = csv(
      'Note;SKU;Qty',
      'a;R-OK;1',
      '=1+1;R-BAD;x',
      'c;R-BAD;-1',
      'd;R-LATE;3',
      'e;R-LATE;4',
      'f;R-NONE;',
    );
    const accepted = await ok(upload(api, file, `${SKIPPING}&reference=R`));
    await ok(api.put('/v1/items/R-LATE/lease', {}));
    expect(await finish(service, accepted)).toMatchObject({ applied: 1, rejected: 4 });
    const rows = await rejected(accepted);
    expect(rows.replace(/,"Row.*/g, '')).toBe(
      csv('Note,SKU,Qty,import_problem', "'=1+1,R-BAD,x", 'c,R-BAD,-1', 'd,R-LATE,3', 'e,R-LATE,4', ''),
    );
    await service.db.advance(9 * 3600);
    await imported(service, rows.replace(',x,', ',6,'), `${ADD}&reference=R`);
    expect(await Promise.all(['R-OK', 'R-BAD', 'R-LATE'].map(onHand))).toEqual([1, 5, 7]);
  });

  test("leaves out a row's counts that were applied", async () => {
    const file = 'SKU,New Quantity main,New Quantity Mars\nWIDE,2,3';
    expect(await rejected(await imported(service, file, SKIPPING))).toMatch(/\nWIDE,,3,/);
  });

  test('does not pass off a damaged cell as sound', async () => {
    const noYear = { value: new Date('2040-11-26'), type: Date, format: 'd-mmm' };
    const file = await writeXlsx([
      ['sku', 'lot', 'expiry', 'qty'],
      ['X', 'L1', noYear, 1],
      ['5.01234E+12', 'N/A', null, 1],
    ]).toBuffer();
    const again = await imported(service, await rejected(await imported(service, file, SKIPPING)), SKIPPING);
    expect(again).toMatchObject({ applied: 0, rejected: 2 });
    expect(await rejected(again)).toMatch(/^sku,lot,expiry,qty,import_problem\n/);
  });
});
