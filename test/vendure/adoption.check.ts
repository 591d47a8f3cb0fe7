import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from '../package/shell.js';
import { ok } from '../support/api.js';
import { eventually } from '../support/service.js';
import { done, Shopper, type Variant } from './apis.js';
import { PROJECT, Rig } from './rig.js';

// One shop, first without the plug-in and then with it. The tests run in order.
const rig = new Rig();
beforeAll(() => rig.start(null));
afterAll(() => rig.stop());

/** Forty shoppers fill their carts, then all start to pay, then all pay. Gives how many were charged. */
async function rush(variant: Variant, urls: string[]) {
  const shoppers = Array.from({ length: 40 }, (_, at) => new Shopper(urls[at % urls.length]));
  for (let at = 0; at < 40; at += 4)
    await Promise.all(shoppers.slice(at, at + 4).map((it) => it.fill([variant, 1])));
  const started = await Promise.all(shoppers.map((it) => it.go('ArrangingPayment')));
  for (let at = 0; at < 40; at += 8) await Promise.all(shoppers.slice(at, at + 8).map((it) => it.pay()));
  const charged = shoppers.filter(({ order }) => rig.card(order).includes('charged')).length;
  return { charged, refusals: started.flatMap((it) => it.transitionError ?? []) };
}

const old: Record<string, any> = {};

test('the control: without the plug-in, 40 buyers are charged for 5 units', async () => {
  old.oversold = await rig.admin.variant('OVERSOLD', 5);
  expect((await rush(old.oversold, [rig.vendure.url])).charged).toBe(40);
});

test('trap 5: a dry run lists empty and repeated SKUs, and changes nothing', async () => {
  const { admin, api } = rig;
  old.mug = await admin.variant('MUG', 10);
  old.blank = await admin.variant(' ', 3);
  old.twins = [await admin.variant('TWIN', 1), await admin.variant('TWIN ', 2)];
  old.known = await admin.variant('KNOWN', 99);
  await admin.variant('EBOOK', 0, { trackInventory: 'FALSE' });
  await api.item('KNOWN', {}, 7);
  old.open = await rig.shopper().buy([old.mug, 3]);
  old.parcel = await done(admin.fulfill(old.open, [1]));
  old.shipped = await rig.shopper().buy([old.mug, 2]);
  await done(admin.fulfill(old.shipped, [2]));
  old.paying = await rig.shopper().startPaying([old.mug, 1]);

  await rig.restartVendure({ dryRun: true });
  for (const line of [
    'Stock location "Default Stock Location" becomes "main".',
    `Variant ${old.blank.id} (The) stays with Vendure. Its SKU is empty.`,
    `Variant ${old.twins[0].id} (The TWIN) stays with Vendure. Its SKU "TWIN" is also that of variant ${old.twins[1].id}.`,
    'KNOWN keeps its 7 in Stockhold, where Vendure has 99.',
    'To bring over: variants 3, units 12, open orders 41.',
  ])
    expect(rig.vendure.output).toContain(line);
  expect(rig.network.calls.filter((call) => !call.startsWith('GET'))).toEqual([]);
});

test('the first sync brings over variants, stock and open orders', async () => {
  await rig.restartVendure({}, 'add tables');
  await eventually(() => rig.api.stock('MUG'));
  await rig.agreeOn(old.mug, { onHand: 7, committed: 2 });
  await rig.agreeOn(old.known, { onHand: 7 });
  expect(await rig.api.stock('OVERSOLD')).toMatchObject({ onHand: 5, committed: 5, shortfall: 35 });
  const { data: items } = await ok(rig.api.get('/v1/items'));
  expect(items.map((it) => [it.sku, it.name])).toEqual(
    ['KNOWN', 'MUG', 'OVERSOLD'].map((it) => [it, `The ${it}`]),
  );
});

test('a shopper who was paying during the first sync completes the order', async () => {
  expect((await old.paying.pay()).state).toBe('PaymentSettled');
  await rig.agreeOn(old.mug, { onHand: 7, committed: 3 });
});

test('goods that shipped before the first sync can come back', async () => {
  await done(rig.admin.cancel(old.shipped, [1]));
  await rig.agreeOn(old.mug, { onHand: 8, committed: 3 });
  await done(rig.admin.cancelFulfillment(old.parcel));
  await rig.agreeOn(old.mug, { onHand: 9, committed: 4 });
  await done(rig.admin.fulfill(old.open, [3]));
  await rig.agreeOn(old.mug, { onHand: 6, committed: 1 });
});

test('trap 5: such variants stay on sale under Vendure, and come over once their SKUs are mended', async () => {
  const subjects = async () => (await rig.settled()).map((it) => it.subject).sort();
  expect(await subjects()).toEqual([old.blank, ...old.twins].map((it) => it.id).sort());
  await rig.shopper().buy([old.blank, 1]);

  await rig.admin.edit({ id: old.blank.id, sku: 'NAMED' }, { id: old.twins[1].id, sku: 'TWIN-2' });
  await eventually(async () => expect(await subjects()).toEqual([]));
  await rig.agreeOn({ ...old.blank, sku: 'NAMED' }, { onHand: 3, committed: 1 });
  await rig.agreeOn(old.twins[0], { onHand: 1 });
});

test('40 buyers for 5 units through two processes: 5 are charged', async () => {
  const [second, variant] = await Promise.all([rig.startVendure(), rig.variant('RARE', 5)]);
  const { charged, refusals } = await rush(variant, [rig.vendure.url, second.url]);
  expect(charged).toBe(5);
  expect(refusals).toEqual(Array(35).fill(expect.stringMatching(/insufficient stock of The RARE/)));
  await rig.agreeOn(variant, { onHand: 5, committed: 5 });
  await second.stop('SIGTERM');
  expect(second.output).not.toMatch(/error/);
});

test("trap 6: the tarball is one small package, whose types suit TypeScript's node16 resolution", async () => {
  expect(readdirSync(join(PROJECT, 'node_modules/@stockhold'))).toEqual(['vendure']);
  expect(parseInt(await run(PROJECT, 'du', '-sk', 'node_modules/@stockhold'))).toBeLessThan(500);
  writeFileSync(
    join(PROJECT, 'config.ts'),
    `import type { VendureConfig } from '@vendure/core';
     import { StockholdPlugin } from '@stockhold/vendure';
     export const plugins: VendureConfig['plugins'] = [StockholdPlugin.init({ url: '', key: '', holdSeconds: 60 })];
     // @ts-expect-error: it needs a key
     StockholdPlugin.init({ url: '' });`,
  );
  const tsc = join(root, 'node_modules/@typescript/native/bin/tsc');
  await run(
    PROJECT,
    'node',
    tsc,
    '--strict',
    '--skipLibCheck',
    '--noEmit',
    '--module',
    'node16',
    'config.ts',
  );
});
