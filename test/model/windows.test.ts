import { startPlayer } from './player.js';
import { DAY } from './reference/world.js';
import { dateIn, Script } from './script.js';

// The engine reads 16 lots, 64 waiting orders and 100 overdue holds at first. These scripts go past each.

let player: Awaited<ReturnType<typeof startPlayer>>;
beforeAll(async () => {
  player = await startPlayer();
});
afterAll(() => player.stop());

const times = (length: number, make: (at: number) => any) => Array.from({ length }, (_, at) => make(at));
const EAST = { code: 'east', timeZone: 'Pacific/Kiritimati', priority: 1, sellable: true };
const sku = 'A';
const reads = [{ do: 'readStock', sku }];

const reserve = (quantity: number, more = {}) => ({ do: 'reserve', lines: [{ sku, quantity }], ...more });
const adjust = (...lines) => ({ do: 'adjust', lines: lines.map((line) => ({ sku, ...line })) });
const editLot = (lot: string, edit: object) => ({ do: 'editLot', sku, lot, edit });
const on = (order: number, action: string, more = {}) => ({ do: action, id: `r${order}`, ...more });
const LONG = { ttlSeconds: 6 * 86_400 };

const stocked = (edit: object, lines: object[]) =>
  new Script().round([{ do: 'putItem', sku, edit }, adjust(...lines)], { locations: [EAST] });

const answersOf = (script: Script) => script.rounds.at(-1).writes.map((write) => write.answer);

test('lots past the first read, with recalls, counts and new dates among the reserves', async () => {
  const lots = times(150, (at) => ({
    lot: `L${at}`,
    location: at % 3 === 0 ? 'east' : 'main',
    expiresOn: dateIn(1 + ((at * 37) % 50)),
    delta: 2,
  }));
  const script = stocked({ tracking: 'lot', minShelfLifeDays: 5, safetyStock: 3 }, lots)
    .round([
      reserve(1, { minShelfLifeDays: 45, ...LONG }),
      reserve(40, LONG),
      reserve(3, { locations: ['east'] }),
    ])
    .round(
      [
        on(1, 'confirm'),
        editLot('L127', { expiresOn: dateIn(6) }),
        reserve(3, LONG),
        editLot('L127', { status: 'recalled' }),
        editLot('L11', { expiresOn: dateIn(400) }),
        adjust({ lot: 'L61', setTo: 0, expected: 2 }, { lot: 'NEW', expiresOn: dateIn(30), delta: 5 }),
        reserve(70, LONG),
        editLot('L127', { status: 'active', note: 'False alarm' }),
        { do: 'putItem', sku, edit: { minShelfLifeDays: 0 } },
        reserve(120, LONG),
        reserve(500),
      ],
      { reads },
    )
    .round([reserve(500, { allowPartial: true })], { after: 5 * DAY, reads })
    .round([on(4, 'release')], { locations: [{ code: 'main', sellable: false }], reads });

  await player.playBothWays(script);
  expect(script.rounds.at(-1).events.map((event) => event.type)).toContain('reservation.short');
});

test('a queue past the first read is served paid first, then oldest first', async () => {
  const script = stocked({ backorderLimit: 500 }, [{ delta: 1 }])
    .round(times(150, (at) => reserve(1, at < 70 ? { locations: ['east'] } : {})))
    .round(
      [on(149, 'confirm'), adjust({ delta: 2 }), on(140, 'confirm'), on(72, 'release'), adjust({ delta: 9 })],
      { reads },
    )
    .round([adjust({ delta: 67, location: 'east' }), adjust({ setTo: 1, expected: 12 }), reserve(1)], {
      reads,
    });

  await player.playBothWays(script);
  expect(script.model.reservations()[140].lines[0]).toMatchObject({ shortfall: 0, backordered: 0 });
});

test('a paid order takes from the newest holds that it can use, however far down they are', async () => {
  const script = stocked({ tracking: 'lot' }, [
    { lot: 'BAD', expiresOn: dateIn(50), delta: 3 },
    { lot: 'GOOD', expiresOn: dateIn(60), delta: 4 },
    { lot: 'SHORT', expiresOn: dateIn(5), delta: 40 },
  ])
    .round([reserve(3, { minShelfLifeDays: 30 }), ...times(4, () => reserve(1, { minShelfLifeDays: 30 }))])
    .round([...times(40, () => reserve(1)), on(0, 'confirm')])
    .round([on(4, 'confirm'), editLot('BAD', { status: 'recalled' })], { reads });

  await player.playBothWays(script);
  expect(script.model.reservations()[0].lines[0].allocations).toMatchObject([{ lot: 'GOOD', quantity: 3 }]);
});

describe('with more overdue holds than one command frees', () => {
  const overdue = () =>
    stocked({ lowStockThreshold: 5 }, [{ delta: 140 }]).round(
      times(130, () => reserve(1, { ttlSeconds: 60 })),
    );

  test('every unit can be sold', async () => {
    const script = overdue()
      .round([], { after: 60_000, reads })
      .round([reserve(141), reserve(139), on(129, 'confirm'), on(0, 'confirm')], { reads });

    await player.playBothWays(script);
    expect(answersOf(script).map((it) => it.status ?? it.refused)).toEqual([
      'insufficient_stock',
      'held',
      'confirmed',
      'reservation_expired',
    ]);
  });

  test('stock is not announced as low or out', async () => {
    const script = overdue().round([reserve(110)], { after: 60_000, reads });

    await player.playBothWays(script);
    expect(script.rounds.at(-1).events.map((event) => event.type)).toEqual(['reservation.held']);
  });
});

test('hundreds of serial numbers are moved, substituted, shipped and returned', async () => {
  const serials = times(300, (at) => ({ lot: `S${at}`, expiresOn: dateIn(at < 70 ? 1 : 90), delta: 1 }));
  const parcel = (from: number, count: number) =>
    times(count, (at) => ({ sku, lot: `S${from + at}`, quantity: 1 }));
  const script = stocked({ tracking: 'serial' }, serials)
    .round([reserve(120, LONG), reserve(40, LONG), reserve(90, { ttlSeconds: 60 })])
    .round([on(0, 'confirm'), editLot('S7', { status: 'recalled' }), reserve(5, LONG)], { reads })
    .round([on(0, 'fulfill', { lines: parcel(0, 10) }), on(0, 'fulfill', { lines: parcel(250, 50) })], {
      after: 2 * DAY,
      reads,
    })
    .round(
      [
        on(0, 'returnGoods', { lines: parcel(260, 30) }),
        adjust(...times(160, (at) => ({ lot: `S${70 + at}`, setTo: 0, expected: 1 }))),
      ],
      { reads },
    );

  await player.playBothWays(script);
  expect(script.model.reservations()[0].lines[0]).toMatchObject({
    fulfilled: 50,
    returned: 30,
    shortfall: 50,
  });
});

test('the picker may swap the lots of a loose line and a kit', async () => {
  const script = stocked({ tracking: 'lot' }, [
    { lot: 'L1', expiresOn: dateIn(50), delta: 1 },
    { lot: 'L2', expiresOn: dateIn(60), delta: 1 },
  ])
    .round([
      { do: 'putItem', sku: 'KIT', edit: { components: [{ sku, quantity: 1 }] } },
      {
        do: 'reserve',
        lines: [
          { sku, quantity: 1 },
          { sku: 'KIT', quantity: 1 },
        ],
      },
    ])
    .round([
      on(0, 'confirm'),
      on(0, 'fulfill', {
        lines: [
          { sku: 'KIT', lot: 'L1', quantity: 1 },
          { sku, lot: 'L2', quantity: 1 },
        ],
      }),
    ]);

  await player.playBothWays(script);
  expect(answersOf(script)[1]).toMatchObject({ status: 'fulfilled' });
});
