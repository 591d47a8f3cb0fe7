import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Api, linesOf, ok } from '../support/api.js';
import type { TestDatabase } from '../support/database.js';

export const NOW = '2026-11-07T00:30:00.000Z';
const DAY = 86_400;
const WEEK = { ttlSeconds: 6 * DAY };
const ODD_SKU = `Café "½" 茶/50%,'\\_#?`;
const ODD_LOT = `=é/"1",a b`;

interface Stage {
  db: TestDatabase;
  /** Kills the service and starts it in that role. */
  restart(role: 'api' | 'all', meanwhile?: () => Promise<void>): Promise<void>;
  callerWith(key?: string): Api;
  receiver: string;
}

export async function eventually(check: () => Promise<boolean>) {
  for (const deadline = Date.now() + 150_000; !(await check().catch(() => false)); await sleep(100))
    assert(Date.now() < deadline, `still waiting for ${check}`);
}

/** Six weeks in a shop that uses all of format 1. It ends with work of every kind left undone. */
export async function runShop({ db, restart, callerWith, receiver }: Stage) {
  const admin = callerWith();
  const read = (path: string) => ok(admin.get(`/v1/${path}`));
  const orders: Record<string, { id: string }> = {};
  const keys: Record<string, string> = {};
  const newKey = async (name: string, client: string, scope: string) => {
    const key = await ok(admin.post('/v1/keys', { client, scope }));
    keys[name] = key.secret;
    return Object.assign(callerWith(key.secret), { id: key.id });
  };
  const editLot = (sku: string, lot: string, changes: object) =>
    ok(admin.patch(`/v1/items/${sku}/lots/${lot}`, changes));
  const upload = (query: string, ...rows: string[]) =>
    ok(depot.post(`/v1/imports?${query}`, rows.join('\n'), { 'content-type': 'text/csv' }));

  // Long enough ago that its events have been pruned.
  await db.setClock('2026-09-25T09:00:00Z');
  const prunedCursor = (await read('events?cursor=now')).nextCursor;
  const web = await newKey('web', 'web-shop', 'checkout');
  const market = await newKey('market', 'marché 2', 'checkout');
  const depot = await newKey('depot', 'depot', 'warehouse');
  await newKey('reports', 'reports', 'read');
  await newKey('owner', 'owner', 'admin');
  await ok(admin.delete(`/v1/keys/${(await newKey('revoked', 'web-shop', 'checkout')).id}`));
  await admin.item('MUG', { name: 'Mug', safetyStock: 2, lowStockThreshold: 5, maxPerReservation: 50 }, 100);
  await ok(depot.act(await web.paid({ MUG: 1 }, { reference: 'old' }), 'fulfill'));

  await db.setClock('2026-11-02T09:00:00Z');
  await restart('all');
  await eventually(async () => (await admin.get(`/v1/events?cursor=${prunedCursor}`)).status === 410);

  const webhook = (path: string, settings = {}) =>
    ok(admin.post('/v1/webhooks', { url: receiver + path, ...settings }));
  const webhooks = {
    healthy: await webhook('/all', { description: 'ERP – "live"' }),
    broken: await webhook('/broken', { types: ['lot.recalled', 'lot.quarantined'] }),
    paused: await webhook('/paused', { types: ['stock.*'], enabled: false }),
  };
  const removed = await webhook('/removed');
  const broken = `webhooks/${webhooks.broken.id}`;

  await ok(admin.put('/v1/locations/north', { name: 'Nørd', timeZone: 'Europe/Oslo', priority: 10 }));
  await ok(admin.put('/v1/locations/akl', { timeZone: 'Pacific/Auckland', priority: 20 }));
  await ok(admin.put('/v1/locations/shed', { name: 'Shed, "old"' }));
  await admin.item('TEA', { name: 'Tea' }, 60);
  await admin.item('SPOON', {}, 40);
  await admin.item('mug', { name: '=1+1, "small"' }, 3);
  await admin.item('00777', { lowStockThreshold: 10 }, 4);
  await admin.item('BULK', {}, 1_000_000_000);
  for (let n = 0; n < 2; n++) await admin.receive({ sku: 'BULK', delta: 1_000_000_000 });
  await admin.item('NEVER', { name: 'Never stocked' });
  await admin.item('LAST', {}, 1);
  await admin.item('VASE', {}, 5);
  await admin.item('PREORDER', { backorderLimit: 10 }, 1);
  await admin.item('AMOX', {
    name: 'Amoxicillin',
    tracking: 'lot',
    gtin: '9506000134352',
    minShelfLifeDays: 30,
  });
  await admin.item('MILK', { tracking: 'lot' });
  await admin.item('PUMP', { tracking: 'serial', gtin: '4006381333931' });
  await admin.item(ODD_SKU, { name: 'Café 🍵', tracking: 'lot' });
  await admin.item('WAS-PLAIN', {}, 2);
  await ok(admin.adjust('lost', { sku: 'WAS-PLAIN', delta: -2 }));
  await admin.item('WAS-PLAIN', { tracking: 'lot' });
  await ok(admin.post('/v1/items', { name: 'Numbered' }));
  await admin.item('GIFT', { name: 'Gift set', components: linesOf({ MUG: 1, TEA: 2 }) });
  await admin.item('CARE', { components: linesOf({ AMOX: 2, SPOON: 1 }) });

  await ok(
    depot.post('/v1/stock/adjustments', {
      reason: 'received',
      reference: 'PO-17',
      note: 'Two pallets, "wet"',
      lines: [
        { sku: 'AMOX', lot: 'L1', expiresOn: '2027-03', delta: 10 },
        { barcode: '(01)09506000134352(17)280331(10)L2', delta: 30 },
        { sku: 'AMOX', lot: 'L2', location: 'north', delta: 12 },
        { sku: 'AMOX', lot: 'l2', expiresOn: '2028-03-31', delta: 5 },
        { sku: 'AMOX', lot: 'SHORT', expiresOn: '2026-11-20', delta: 4 },
        { sku: 'AMOX', lot: '004512', expiresOn: null, location: 'akl', delta: 7 },
        { sku: 'MILK', lot: 'L1', expiresOn: '2026-11-03', delta: 2 },
        { sku: 'MILK', lot: 'TONIGHT', expiresOn: '2026-11-06', delta: 6 },
        { sku: 'MILK', lot: 'FRESH', expiresOn: '2026-12-24', delta: 9 },
        { sku: ODD_SKU, lot: ODD_LOT, expiresOn: '2030-01-01', delta: 8 },
        { sku: 'MUG', location: 'north', delta: 6 },
        { sku: 'TEA', location: 'shed', delta: 5 },
        ...[1, 2, 3, 4, 5].map((n) => ({ sku: 'PUMP', lot: `SN-${n}`, expiresOn: null, delta: 1 })),
      ],
    }),
  );
  const transfer = (from: string, to: string, ...lines: object[]) =>
    ok(depot.post('/v1/stock/transfers', { from, to, lines, reference: 'T-1', note: 'By van' }));
  await transfer('main', 'north', { sku: 'TEA', quantity: 10 }, { sku: 'PUMP', lot: 'SN-5', quantity: 1 });
  await ok(admin.delete(`/v1/webhooks/${removed.id}`));

  // Parcels, returns and a recall.
  const ship = (order: { id: string }, ...lines: object[]) => ok(depot.act(order, 'fulfill', { lines }));
  const takeBack = (order: { id: string }, ...lines: object[]) => ok(depot.act(order, 'returns', { lines }));
  const metadata = { z: 1, a: { list: [1.5, null, 'é\n"x"'], '': true }, emoji: '🍵' };
  orders.partShipped = await web.paid({ AMOX: 6, MUG: 3 }, { reference: 'rx-1', metadata });
  await ship(orders.partShipped, { sku: 'AMOX', lot: 'L1', quantity: 2 }, { sku: 'MUG', quantity: 1 });
  await takeBack(orders.partShipped, { sku: 'AMOX', lot: 'L1', quantity: 1 });
  orders.shipped = await market.paid({ PUMP: 2, TEA: 4, [ODD_SKU]: 2 }, { reference: `№ 1/"ü", 50%` });
  await ship(
    orders.shipped,
    { sku: 'PUMP', lot: 'SN-1', quantity: 1 },
    { sku: 'PUMP', lot: 'SN-4', quantity: 1 },
    { sku: 'TEA', quantity: 4 },
    { sku: ODD_SKU, lot: ODD_LOT, quantity: 2 },
  );
  await takeBack(orders.shipped, { sku: 'PUMP', lot: 'SN-1', quantity: 1 }, { sku: 'TEA', quantity: 1 });
  orders.kitWithLots = await web.paid({ CARE: 2, AMOX: 1 });
  await ship(orders.kitWithLots, { sku: 'AMOX', lot: 'L1', quantity: 2 });
  orders.oldRecipe = await web.paid({ GIFT: 3, MUG: 1 }, { reference: 'gift' });
  await ship(orders.oldRecipe, { sku: 'GIFT', quantity: 1 });
  orders.oldRecipeHold = await web.hold({ GIFT: 1 }, WEEK);
  await admin.item('GIFT', { components: linesOf({ MUG: 2, SPOON: 1 }) });
  await web.paid({ GIFT: 1 });
  await editLot('AMOX', 'L1', { status: 'recalled', note: 'Notice 12' });
  await editLot('AMOX', '004512', { expiresOn: '2029-01-31' });

  // Orders that end, wait or fall short.
  const cut = await web.paid({ MUG: 4, SPOON: 2 });
  await ship(cut, { sku: 'MUG', quantity: 1 });
  await ok(web.act(cut, 'release', { lines: linesOf({ SPOON: 1 }) }));
  await ok(web.act(cut, 'release'));
  await ok(web.act(await web.hold({ TEA: 1 }, { reference: 'again' }), 'release'));
  await ok(web.act(await web.paid({ TEA: 2 }, { reference: 'again' }), 'release'));
  await web.paid({ TEA: 3 }, { reference: 'again' });
  await market.paid({ MUG: 8 }, { locations: ['north', 'main'] });
  await market.paid({ AMOX: 2 }, { locations: ['north'], minShelfLifeDays: 365 });
  await market.paid({ TEA: 2 }, { locations: ['shed', 'north'] });
  await ok(admin.put('/v1/locations/shed', { sellable: false }));
  await web.hold({ mug: 9, NEVER: 1, SPOON: 1 }, { allowPartial: true, ...WEEK });
  orders.short = await web.paid({ VASE: 3 });
  orders.shortHold = await market.hold({ VASE: 2 }, WEEK);
  await ok(depot.adjust('damaged', { sku: 'VASE', delta: -3 }));
  orders.backordered = await web.paid({ PREORDER: 4 });
  orders.backorderedHold = await market.hold({ PREORDER: 2 }, WEEK);
  orders.onMilk = await web.paid({ MILK: 3 });
  await web.paid({ PUMP: 1 });
  await ok(depot.adjust('counted', { sku: 'SPOON', setTo: 38, expected: 40 }));
  await ok(depot.adjust('found', { sku: 'TEA', delta: 1 }));
  await ok(depot.adjust('correction', { sku: 'TEA', location: 'north', delta: -1 }));

  orders.late = await web.hold({ MUG: 2 }, { reference: 'late' });
  orders.refusedLate = await web.hold({ LAST: 1 });
  orders.expired = await web.hold({ TEA: 2, AMOX: 1, GIFT: 1 }, { reference: 'expired' });
  const abandoned = await market.hold({ SPOON: 1 });
  await db.advance(3600);
  await eventually(async () => (await read('events?types=reservation.expired')).data.length === 4);
  await ok(web.act(orders.late, 'confirm'));
  await ok(market.act(abandoned, 'release'));
  orders.tookLast = await market.paid({ LAST: 1 });
  assert.equal((await web.act(orders.refusedLate, 'confirm')).body.code, 'reservation_expired');

  const done = await upload(
    'mode=set&asOf=now&createItems=true&skipInvalid=true',
    'sku,name,qty,colour',
    'FILED,From a file,12,red',
    'ZERO,Counted as none,0,red',
    '00777,,4,blue',
    'BAD,,1.5,red',
    'WORSE,,many,red',
  );
  await eventually(async () => (await read(`imports/${done.id}`)).status === 'completed');

  // The broken endpoint gets a discarded, a dead and a pending delivery.
  const tried = async () => (await read(`${broken}/deliveries?status=pending`)).data[0].attempts > 0;
  await eventually(tried);
  await db.advance(DAY);
  await editLot('PUMP', 'SN-3', { status: 'quarantined', note: 'Dented' });
  await eventually(tried);
  await db.advance(2 * DAY + 60);
  await eventually(async () => (await read(broken)).dead === 1);
  await ok(admin.post(`/v1/${broken}/deliveries/discard`));
  await db.advance(DAY);
  await eventually(async () => (await read(broken)).dead === 1);
  await db.setClock('2026-11-06T23:00:00Z');
  await editLot('AMOX', 'SHORT', { status: 'quarantined' });
  await eventually(tried);
  await eventually(async () => (await read('events?types=lot.expired')).data.length > 0);
  await ok(depot.adjust('expired', { sku: 'MILK', lot: 'L1', delta: -2 }));
  await eventually(async () => (await read(`webhooks/${webhooks.healthy.id}`)).pending === 0);

  // The service dies after it has applied a delivery file, and before it has recorded that.
  await restart('api');
  const applied = await upload('mode=add', 'sku,qty', 'FILED,5', 'ZERO,7');
  const blocker = await db.connect();
  await blocker.query('BEGIN; SELECT FROM stockhold.import_chunks FOR UPDATE');
  await restart('all');
  const stuck = `FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%import_chunks%'`;
  await eventually(async () => (await db.query(`SELECT ${stuck}`)).length > 0);
  await restart('api', async () => {
    await db.query(`SELECT pg_terminate_backend(pid, 30000) ${stuck}`);
    await blocker.end();
  });

  // From here no worker runs, so a deadline and a midnight pass unannounced.
  const queued = await upload(
    'mode=set&asOf=now&createItems=true',
    'sku,name,location,lot,expires_on,qty',
    'SALVE,Salve,north,S1,2029-05-31,11',
    'FILED,,north,,,4',
  );
  orders.overdue = await web.hold({ MUG: 2, AMOX: 2 }, { reference: 'overdue', ttlSeconds: 60 });
  orders.live = await web.hold({ MUG: 1, TEA: 1 }, { reference: 'live', metadata });
  await ok(web.put(`/v1/reservations/${orders.live.id}/lines`, { lines: linesOf({ SPOON: 2, MUG: 3 }) }));
  await ok(web.act(orders.live, 'release', { lines: linesOf({ MUG: 1 }) }));
  await ok(web.act(orders.live, 'extend', { ttlSeconds: DAY }));
  await ok(depot.adjust('counted', { sku: 'TEA', location: 'shed', setTo: 4, asOf: '2026-11-06T22:00:00Z' }));
  const lease = await ok(depot.put('/v1/items/00777/lease', { owner: 'Aisle 4', ttlSeconds: 8 * 3600 }));
  await ok(depot.put('/v1/items/BULK/lease', { ttlSeconds: 60 }));
  const rotated = await ok(admin.post(`/v1/webhooks/${webhooks.healthy.id}/rotate-secret`));
  const cookies = [];
  for (const caller of [admin, depot])
    cookies.push((await caller.post('/v1/session')).headers.getSetCookie()[0].split(';')[0]);

  return {
    keys,
    cookies,
    orders: Object.fromEntries(Object.entries(orders).map(([name, { id }]) => [name, { id }])),
    webhooks,
    rotatedSecret: rotated.secret,
    imports: [applied.id, queued.id],
    leaseToken: lease.token,
    prunedCursor,
    feedCursor: (await read('events?cursor=now')).nextCursor,
  };
}
