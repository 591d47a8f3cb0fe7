import type { Page } from 'playwright-core';
import { ok } from '../support/api.js';
import { eventually } from '../support/service.js';
import {
  button,
  card,
  dialog,
  field,
  figure,
  itemPage,
  MARKUP,
  PHONE,
  shows,
  showsRows,
  startConsole,
  submit,
} from './browser.js';
import { loseAnswers, scan, signIn } from './mishaps.js';

const { api, db, open } = await startConsole();

const [SYRUP, METER, SPOON] = ['09506000134352', '04006381333931', '96385074'];
const verdict = (page: Page) => page.getByRole('status', { name: 'Scans' });

async function receivePage(path = '/receive') {
  const page = await open(path);
  await field(page, 'Barcode, SKU or name').waitFor();
  return page;
}

beforeAll(async () => {
  await ok(api.put('/v1/locations/north', { name: 'North' }));
  await ok(api.put('/v1/locations/shut', { name: 'Shut', sellable: false }));
  await api.item('SYRUP', { name: `Syrup ${MARKUP}`, tracking: 'lot', gtin: SYRUP.slice(1) });
  await api.item('METER', { tracking: 'serial', gtin: METER.slice(1) });
  await api.item('SPOON', { name: 'Measuring spoon', gtin: SPOON });
  await api.item('SET', { components: [{ sku: 'SPOON', quantity: 2 }] });
});

describe('receiving', () => {
  test('a scan counts after a tap on any control, and leaves what was typed alone', async () => {
    const page = await receivePage();
    await page.evaluate(`window.tones = [];
      OscillatorNode.prototype.start = function () { tones.push(this.frequency.value) };
      OscillatorNode.prototype.stop = () => {};`);
    await scan(page, 'SYRUP', `(01)${METER}(21)S1`, '9506000134353');
    await shows(page.getByRole('alert'), /1 scan not added 9506000134353.*check digit/);
    const typeIn = (name: string, text: string) => async () => {
      await field(page, name).click();
      await page.keyboard.type(text, { delay: 120 });
      await eventually(async () => expect(await field(page, name).inputValue()).toBe(text));
    };
    const taps = [
      () => button(page, 'Dismiss').click(),
      () => page.getByRole('combobox', { name: 'Location' }).focus(),
      () => page.getByRole('combobox', { name: 'Location' }).selectOption('north'),
      typeIn('Delivery note', 'DN7'),
      typeIn('Lot of SYRUP', 'B77'),
      typeIn('Quantity of SYRUP', '12'),
      async () => {
        await button(page, /^Receive \d+ units/).click();
        await shows(page.getByRole('alert'), 'needs an expiry date');
      },
      () => field(page, 'Expiry date of SYRUP').click(),
      () => page.locator('tr', { hasText: 'SYRUP' }).getByLabel('No expiry').check(),
      () => button(page.locator('tr', { hasText: 'METER' }), 'Remove').click(),
      () => button(page, 'Clear').click(),
      () => button(page, 'Keep it').click(),
      () => page.getByRole('heading', { level: 1 }).click(),
      typeIn('Barcode, SKU or name', 'sy'),
    ];
    for (const [at, tap] of taps.entries()) {
      await tap();
      await scan(page, SPOON);
      await shows(verdict(page), new RegExp(`^Measuring spoon: ${at + 1}$`));
    }
    await scan(page, `01${SYRUP}10AB1\x1d17310300`, `(01)${SYRUP}(17)310300(10)AB1`);
    await shows(verdict(page), 'lot AB1: 2');
    // A warning, a pack that counted, one that did not; and then one tone for each scan.
    expect(await page.evaluate('[...tones.slice(0, 3), tones.length]')).toEqual([660, 1320, 200, 19]);

    await button(page, 'Receive 28 units').dblclick();
    await shows(page.getByRole('main'), 'Nothing scanned yet');
    expect((await ok(api.get('/v1/movements?location=north'))).data).toMatchObject([
      { sku: 'SYRUP', lot: 'AB1', delta: 2, reference: 'DN7' },
      { sku: 'SPOON', delta: 14 },
      { sku: 'SYRUP', lot: 'B77', delta: 12 },
    ]);
  });

  test('waiting and failed scans survive a reload, and a scan at the sign-in page is no key', async () => {
    const page = await receivePage();
    await scan(page, 'NOTHING');
    await shows(page.getByRole('alert'), '1 scan not added');
    await page.route('**/v1/scan?*', () => undefined);
    await scan(page, ...Array(6).fill(SPOON));
    await shows(verdict(page), '6 scans waiting');
    await db.query('DELETE FROM stockhold.sessions');
    await page.reload();
    await page.unrouteAll({ behavior: 'ignoreErrors' });

    await page.getByLabel('API key').waitFor();
    await scan(page, `01${SYRUP}10A-LONG-LOT-NUMBER\x1d17310300`);
    await shows(page.getByRole('alert'), /^1 scan not added Sign in/);
    expect(await page.getByLabel('API key').inputValue()).toBe('');
    await signIn(page);
    await shows(verdict(page), /^Measuring spoon: 6$/);
    await shows(page.getByRole('alert'), '1 scan not added NOTHING');
  });

  test('what is wrong is said at the scan, a name finds its item, and a huge quantity is questioned', async () => {
    const page = await receivePage('/receive?sku=SPOON');
    await shows(page.getByRole('main'), 'Nothing scanned yet');
    await scan(page, `(01)${SYRUP}(17)200100(10)OLD`);
    await shows(verdict(page), 'It has expired');
    await scan(page, 'SET', `(01)${METER}(21)S2`, `(01)${METER}(21)S2`, 'METER', 'BARE-7');
    await shows(page.getByRole('alert'), /3 scans not added SET.* is a kit.* already on the list.* BARE-7/);
    await button(page, 'Use it as the lot of METER').last().click();
    await button(page, 'Dismiss').click();
    await page.getByRole('combobox', { name: 'Location' }).selectOption('shut');
    await shows(page.getByRole('alert'), 'Shut does not sell');

    await field(page, 'Barcode, SKU or name').fill('measuring');
    await page.keyboard.press('Enter');
    await field(page, 'Quantity of SPOON').fill('50000');
    await button(page, 'Receive 50,003 units').click();
    expect((await ok(api.get('/v1/movements?location=shut'))).data).toEqual([]);
    await page.getByLabel('Yes, 50,000 units').check();
    await button(page, 'Receive 50,003 units').click();
    await shows(page.getByRole('main'), 'Nothing scanned yet');
    expect((await api.stock('METER')).lots.map(({ lot }) => lot).sort()).toEqual(['BARE-7', 'S2']);
  });

  test('after a lost answer the delivery is received once, and later scans begin the next', async () => {
    await api.item('CUP');
    const page = await receivePage();
    await scan(page, 'CUP');
    await loseAnswers(page);
    await button(page, 'Receive 1 unit').click();
    await shows(page.getByRole('alert'), 'may or may not be saved');
    await scan(page, 'CUP', 'CUP');
    await shows(verdict(page), '2 scans waiting for this form to be saved');

    await page.unrouteAll();
    await page.reload();
    await button(page, 'Send again').click();
    await button(page, 'Receive 2 units').waitFor();
    expect(await api.stock('CUP')).toMatchObject({ onHand: 1 });
    await button(page, 'Clear').click();
    await button(page, 'Discard').click();
    await shows(page.getByRole('main'), 'Nothing scanned yet');
  });

  test("a list is its scanner's own, and a tab follows a sign-in in another", async () => {
    const [ann, bob] = await Promise.all([api.as('warehouse', 'ann'), api.as('warehouse', 'bob')]);
    const page = await open('/receive', { key: ann.key });
    await field(page, 'Barcode, SKU or name').waitFor();
    await scan(page, SPOON);
    await showsRows(page, ['SPOON']);
    const before = await api.stock('SPOON');

    // The tab is told nothing of this one, so the service must refuse it.
    await page.request.post('/v1/session', { headers: { authorization: `Bearer ${bob.key}` } });
    await button(page, 'Receive 1 unit').click();
    await shows(page.getByRole('navigation'), 'bob');
    await shows(page.getByRole('main'), 'Nothing scanned yet');
    expect(await api.stock('SPOON')).toEqual(before);

    const other = await page.context().newPage();
    await other.goto('/');
    await button(other, 'Sign out').click();
    await signIn(other, ann.key);
    await shows(page.getByRole('navigation'), 'ann');
    await showsRows(page, ['SPOON']);
  });
});

test('on a phone, each scan ticks one serial number off, and its Enter ships nothing', async () => {
  await api.item('PUMP', { tracking: 'serial' });
  const serials = ['SN-2031-0001', 'SN-2031-0002', 'SN-2031-0003', 'SN-2031-0004'];
  await api.receive(...serials.map((lot) => ({ sku: 'PUMP', lot, expiresOn: null, delta: 1 })));
  const order = await api.paid({ PUMP: 3 });
  const page = await open(`/reservations/${order.id}`, PHONE);
  const form = await dialog(page, 'Fulfil');
  await field(form, 'Quantity of PUMP').first().tap();
  await scan(page, serials[1], serials[1], SPOON, 'PUMP');
  await shows(form.getByRole('alert'), /3 scans not added.*already packed.*not in this parcel.*which lot/);
  await button(form, 'Ship 1 of 3').waitFor();
  await scan(page, serials[0], serials[3]);
  await shows(verdict(page), '3 of 3. It is not the lot that was set aside');
  expect(await field(form, 'Other lot of PUMP').evaluate((it) => it.scrollWidth <= it.clientWidth)).toBe(
    true,
  );
  expect(await api.reservation(order)).toMatchObject({ status: 'confirmed' });
  await submit(form, 'Ship 3 units');
  expect((await api.stock('PUMP')).lots).toMatchObject([{ lot: serials[2], onHand: 1, committed: 0 }]);
});

test("a case's label counts its units", async () => {
  const page = await receivePage();
  await scan(page, `(01)${SYRUP}(30)12(17)310300(10)CASE`, `(01)${SYRUP}(17)310300(10)CASE`);
  await shows(verdict(page), 'lot CASE: 13');
});

test('a count is scanned in, and a stray scan saves no other form', async () => {
  await api.item('TAPE', { gtin: '5012345678900' }, 5);
  const page = await open(itemPage('TAPE'));
  const form = await dialog(page, 'Count');
  await field(form, 'Barcode, SKU or name').waitFor();
  await scan(page, '5012345678900', 'TAPE', SPOON, 'TAPE');
  await shows(verdict(page), /^TAPE: 3$/);
  await shows(form.getByRole('alert'), 'This count is of TAPE');
  await submit(form, 'Save the count');
  await shows(figure(page, 'On hand'), 'On hand 3');

  await scan(page, SPOON);
  await shows(page.getByRole('alert'), 'nothing here takes scans');
  await dialog(page, 'Write off', card(page, 'Stock by location'));
  await field(form, 'Quantity').fill('1');
  await field(form, 'Note').click();
  await scan(page, SPOON);
  await field(form, 'Quantity').fill('2');
  await submit(form, 'Write off');
  await shows(figure(page, 'On hand'), 'On hand 1');
});
