import { Random } from '../faults/random.js';
import { type Api, linesOf, ok } from '../support/api.js';
import { DAY, openShop, verdict } from './fixtures.js';

const { api, db, lots, noon } = await openShop();
beforeEach(noon);

/** Knows only what the feed has told it. */
class Mirror {
  readonly figures = new Map<string, number>();

  constructor(
    private readonly reader: Api = api,
    public cursor = '',
  ) {}

  async page(limit = 100) {
    const page = await ok(this.reader.get(`/v1/availability/changes?limit=${limit}&cursor=${this.cursor}`));
    expect(page.data.length).toBeLessThanOrEqual(limit);
    for (const { sku, available } of page.data) {
      if (available === null) this.figures.delete(sku);
      else this.figures.set(sku, available);
    }
    this.cursor = page.nextCursor;
    return page;
  }

  /** What it was told on the way. */
  async catchUp(limit?: number) {
    const told = {};
    for (let page; !page || page.hasMore;) {
      page = await this.page(limit);
      for (const { sku, available } of page.data) told[sku] = available;
    }
    return told;
  }
}

async function truth() {
  const skus = (await db.query('SELECT sku FROM stockhold.items')).map(({ sku }) => `sku=${sku}`);
  const { data } = await ok(api.get(`/v1/availability?${skus.join('&')}`));
  return new Map(data.map(({ sku, available }) => [sku, available]));
}

async function fromNow() {
  const mirror = new Mirror(api, 'now');
  expect(await mirror.catchUp()).toEqual({});
  return mirror;
}

test('gives every item and kit at first, and then only what may have changed', async () => {
  await api.item('CUP', {}, 10);
  await api.item('SAUCER', {}, 3);
  await api.item('SET', { components: linesOf({ CUP: 2, SAUCER: 1 }) });
  const mirror = new Mirror(await api.as('checkout'));
  expect(await mirror.catchUp(2)).toEqual({ CUP: 10, SAUCER: 3, SET: 3 });
  expect(await mirror.catchUp()).toEqual({});

  await api.hold({ CUP: 7 });
  expect(await mirror.catchUp(1)).toEqual({ CUP: 3, SET: 1 });
  await api.item('SAUCER', { safetyStock: 3 });
  expect(await mirror.catchUp()).toEqual({ SAUCER: 0, SET: 0 });
  await ok(api.post('/v1/items/SET/rename', { to: 'PAIR' }));
  expect(await mirror.catchUp(1)).toEqual({ SET: null, PAIR: 0 });
  await api.item('SPOON');
  expect(await mirror.catchUp()).toEqual({ SPOON: 0 });
});

test('tells of a deadline, a midnight and a closed location, with no worker', async () => {
  await ok(api.put('/v1/locations/shed', {}));
  await api.item('RAKE');
  await api.receive({ sku: 'RAKE', location: 'shed', delta: 4 });
  await lots('MILK', [['M', '2031-01-15', 5]]);
  await lots('CREAM', [['C', '2031-01-18', 6]], { minShelfLifeDays: 3 });
  await lots('TINS', [['T', '2031-02-01', 7]]);
  await api.hold({ RAKE: 1 }, { ttlSeconds: 60 });
  const mirror = await fromNow();

  await db.advance(61);
  expect(await mirror.catchUp()).toEqual({ RAKE: 4 });
  await db.advance(DAY / 2);
  const aged = await mirror.catchUp(1);
  expect(aged).toMatchObject({ MILK: 0, CREAM: 0 });
  expect(aged).not.toHaveProperty('TINS');
  await ok(api.put('/v1/locations/shed', { sellable: false }));
  const closed = await mirror.catchUp(1);
  expect(closed).toMatchObject({ RAKE: 0 });
  expect(closed).not.toHaveProperty('TINS');
});

test('tells of an extended hold, which may have been seen overdue', async () => {
  await api.item('LATE', {}, 2);
  const hold = await api.hold({ LATE: 1 });
  const mirror = await fromNow();
  await ok(api.act(hold, 'extend', { ttlSeconds: 3_600 }));
  expect(await mirror.catchUp()).toEqual({ LATE: 1 });
});

test('misses no change that commits after a later one', async () => {
  await api.item('SLOW', {}, 5);
  await api.item('QUICK', {}, 5);
  const mirror = await fromNow();
  const slow = await db.connect();
  await slow.query(`BEGIN; UPDATE stockhold.items SET safety_stock = 2 WHERE sku = 'SLOW'`);
  await api.item('QUICK', { safetyStock: 1 });

  expect(await mirror.catchUp()).toEqual({ QUICK: 4 });
  await slow.query('COMMIT').finally(() => slow.end());
  expect(await mirror.catchUp()).toMatchObject({ SLOW: 3 });
  expect(await mirror.catchUp()).toEqual({});
});

test('costs checkout no row', async () => {
  await api.item('LAST', { lowStockThreshold: 1 }, 2);
  const revisions = () => db.query('SELECT * FROM stockhold.revisions ORDER BY id');
  const before = await revisions();
  await ok(api.act(await api.paid({ LAST: 2 }), 'fulfill'));
  expect(await revisions()).toEqual(before);
});

test('a reader who has been away is given everything once, and the names that have gone', async () => {
  await api.item('BUSY', {}, 1);
  const mirror = new Mirror();
  await mirror.catchUp();
  await ok(api.post('/v1/items/BUSY/rename', { to: 'BUSIER' }));
  await db.query(`SELECT setval('stockhold.movement_ids', nextval('stockhold.movement_ids') + 1000000)`);
  await api.hold({ BUSIER: 1 });

  expect((await mirror.page()).hasMore).toBe(false);
  expect(mirror.figures).toEqual(await truth());
});

test('refuses a cursor that it did not give', async () => {
  const read = (cursor: string) => verdict(api.get(`/v1/availability/changes?cursor=${cursor}`));
  const ahead = ['', 0, 0, 1, ...Array(8).fill(10 ** 12)].join('\n');
  expect(await read('forged')).toBe('400 invalid_request');
  expect(await read(Buffer.from(ahead).toString('base64url'))).toBe('410 cursor_expired');
});

test.each(['a', 'b'])(
  'a mirror ends equal to the truth, under random commands, expiring holds, midnights and edits: %s',
  async (seed) => {
    const random = new Random(seed);
    const named = (kind: string, count: number) =>
      Array.from({ length: count }, (_, n) => `${seed}-${kind}${n}`);
    const [plain, dated, kits] = [named('P', 5), named('D', 3), named('K', 3)];
    await ok(api.put('/v1/locations/east', { timeZone: 'Asia/Tokyo' }));
    for (const sku of plain) await api.item(sku, {}, 20);
    for (const sku of dated) await api.item(sku, { tracking: 'lot' });
    const recipe = () => ({
      components: linesOf({ [random.pick(plain)]: random.int(1, 3), [random.pick(dated)]: 1 }),
    });
    for (const sku of kits) await api.item(sku, recipe());

    const orders = [await api.hold({ [plain[0]]: 1 })];
    const place = () => random.pick(['main', 'east']);
    const receive = (day = random.int(15, 21)) =>
      api.adjust('received', {
        sku: random.pick(dated),
        lot: `L${day}`,
        expiresOn: `2031-01-${day}`,
        location: place(),
        delta: 9,
      });
    const reserve = async () => {
      const cart = { [random.pick([...plain, ...dated, ...kits])]: random.int(1, 4) };
      const answer = await api.reserve(cart, { ttlSeconds: random.pick([60, 3_600, DAY]) });
      if (answer.status === 201) orders.push(answer.body);
    };
    const commands = [
      reserve,
      reserve,
      reserve,
      receive,
      receive,
      () => api.act(random.pick(orders), random.pick(['confirm', 'release', 'fulfill'])),
      () => api.act(random.pick(orders), 'extend', { ttlSeconds: 600 }),
      () => api.adjust('counted', { sku: random.pick(plain), location: place(), setTo: random.int(0, 30) }),
      () => api.put(`/v1/items/${random.pick(kits)}`, recipe()),
      () => api.put(`/v1/items/${random.pick(plain)}`, { safetyStock: random.int(0, 3) }),
      () => api.put(`/v1/items/${random.pick(dated)}`, { minShelfLifeDays: random.int(0, 2) }),
      () => api.put('/v1/locations/east', { sellable: random.percent(70) }),
      () =>
        api.patch(`/v1/items/${random.pick(dated)}/lots/L${random.int(15, 21)}`, {
          status: random.pick(['active', 'quarantined']),
        }),
      async (at = random.int(0, plain.length - 1), to = `${plain[at]}x`) => {
        if ((await api.post(`/v1/items/${plain[at]}/rename`, { to })).status === 200) plain[at] = to;
      },
    ];

    const mirror = new Mirror();
    for (let step = 0; step < 30; step++) {
      const busy = Array.from({ length: 6 }, () => random.pick(commands)());
      await Promise.all([...busy, mirror.page(random.int(1, 8))]);
      if (random.percent(50)) continue;
      if (random.percent(50)) await mirror.catchUp();
      await db.advance(random.pick([90, 4_000, DAY / 2]));
      // The first may only finish a round that began before the clock moved.
      await mirror.catchUp(random.int(3, 20));
      await mirror.catchUp();
      expect(mirror.figures).toEqual(await truth());
    }
  },
);
