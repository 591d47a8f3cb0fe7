import { ADMIN_KEY } from '../support/api.js';
import { type Answered, answered, walk } from './recording.js';

const part = encodeURIComponent;

/** Asks every read that format 1 has, with each of its filters. */
export async function readEverything(url: string, kept: Record<string, any>) {
  const reads: Answered[] = [];
  const walks: Answered[][] = [];
  const get = (path: string, key: string | null = ADMIN_KEY) => ({ method: 'GET', path: `/v1/${path}`, key });
  const read = async (path: string, extra = {}) =>
    reads.push(await answered(url, { ...get(path), ...extra }));
  async function list(path: string, filters = {}, limit = 50, key = ADMIN_KEY) {
    const pages = await walk(
      url,
      get(`${path}?${new URLSearchParams({ ...filters, limit: `${limit}` })}`, key),
    );
    walks.push(pages);
    return pages.flatMap(({ answer }) => answer.data ?? []);
  }
  const ledger = async (filters: Record<string, string>) => {
    await list('movements', filters, 20);
    await read(`exports/movements.csv?${new URLSearchParams(filters)}`);
  };

  const items = await list('items', {}, 4);
  for (const { sku } of items) {
    await read(`items/${part(sku)}`);
    await read(`items/${part(sku)}/stock`);
    await list('reservations', { sku }, 3);
    await list('lots', { sku });
    await ledger({ sku });
    await read('availability', { method: 'POST', body: { lines: [{ sku, quantity: 500 }] } });
  }
  const skus = items.map(({ sku }) => `sku=${part(sku)}`).join('&');
  await read(`availability?${skus}`);
  await read(`item-names?${skus}`);
  await read('items/AMOX/stock?limit=1');
  await read('items/NOTHING');
  for (const q of ['mug', 'm', 'CAFÉ', '%', '茶', '9506000134352']) await list('items', { q });
  for (const attention of ['low', 'out', 'short']) await list('items', { attention });
  for (const terms of [{}, { locations: ['north'] }, { minShelfLifeDays: 200 }])
    await read('availability', { method: 'POST', body: { lines: [{ sku: 'AMOX', quantity: 3 }], ...terms } });

  for (const { code: location } of await list('locations', {}, 2)) {
    await list('reservations', { location }, 5);
    await ledger({ location });
    await ledger({ location, sku: 'AMOX' });
    await read(`exports/stock.csv?location=${part(location)}`);
  }
  await read('exports/stock.csv');
  await ledger({});

  for (const { sku, lot } of await list('lots', {}, 3)) {
    await list(`items/${part(sku)}/lots/${part(lot)}/trace`, {}, 2);
    await read(`exports/trace.csv?${new URLSearchParams({ sku, lot })}`);
    await list('lots', { lot });
    await list('movements', { lot });
    await ledger({ sku, lot });
  }
  for (const status of ['active', 'quarantined', 'recalled']) await list('lots', { status }, 3);
  for (const inStock of ['true', 'false']) await list('lots', { inStock }, 3);
  await list('lots', { expiresBefore: '2027-06-01' }, 2);

  for (const { id, reference } of await list('reservations', {}, 5)) {
    await read(`reservations/${id}`);
    await read(`reservations/${id}`, { key: kept.keys.web });
    await ledger({ reservationId: id });
    if (reference) await list('reservations', { reference });
  }
  for (const first of ['newest', 'oldest']) {
    for (const status of ['held', 'confirmed', 'fulfilled', 'released', 'expired']) {
      await list('reservations', { status, first }, 2);
      await list('reservations', { status, first, sku: 'MUG', location: 'main' });
    }
  }
  await list('reservations', { first: 'oldest' }, 5, kept.keys.web);

  await list('events', {}, 25);
  for (const types of ['reservation.*', 'stock.*', 'lot.*', 'reservation.short'])
    await list('events', { types }, 25);
  await read(`events?cursor=${kept.prunedCursor}`);

  for (const { id } of await list('webhooks', {}, 2)) {
    await read(`webhooks/${id}`);
    await list(`webhooks/${id}/deliveries`);
    for (const status of ['pending', 'delivered', 'dead', 'discarded'])
      await list(`webhooks/${id}/deliveries`, { status });
  }
  for (const { id } of await list('imports', {}, 2)) {
    await read(`imports/${id}`);
    for (const kind of ['notes', 'problems']) await list(`imports/${id}/remarks`, { kind }, 1);
  }

  await list('keys', {}, 2);
  for (const key of Object.values(kept.keys)) await read('session', { key });
  for (const cookie of kept.cookies) await read('session', { key: null, headers: { cookie } });
  for (const period of ['hour', 'day', 'week']) await read(`overview?period=${period}`);
  for (const code of [
    'MUG',
    '9506000134352',
    '(01)09506000134352(17)280331(10)L2',
    '(01)04006381333931(21)SN-3',
  ])
    await read(`scan?code=${part(code)}`);
  await read('audit');
  return { reads, walks };
}
