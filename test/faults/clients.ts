import { setTimeout as sleep } from 'node:timers/promises';
import { type Api, ok } from '../support/api.js';
import { History, type Kind } from './history.js';
import { Random } from './random.js';

const TRACKED = 'TABLETS';
export const SKUS = ['GAUZE', 'SOAP', TRACKED];

const SHOPPERS = 10;
const STOREKEEPERS = 2;

export async function createItems(api: Api) {
  for (const sku of SKUS) await api.item(sku, { tracking: sku === TRACKED ? 'lot' : 'none' });
}

type Send = (kind: Kind, path: string, body: object, method?: string) => Promise<any>;

/** One order, from its cart to wherever chance takes it. Each step, if done twice, would show. */
async function shop(random: Random, send: Send) {
  const cart = (least: number) =>
    random
      .shuffled(SKUS)
      .slice(0, random.int(1, 2))
      .map((sku) => ({ sku, quantity: random.int(least, least + 1) }));
  // A hasty buyer's hold runs out, unless the next step wins the race with its deadline.
  const hasty = random.percent(8);
  let order = await send('reserve', '/v1/reservations', { lines: cart(1), ttlSeconds: hasty ? 1 : 1800 });
  if (!order || (hasty && random.percent(70))) return;
  if (hasty) await sleep(random.int(900, 1100));
  const step = async (kind: Kind, action: string, body = {}, method = 'POST') => {
    order = (await send(kind, `/v1/reservations/${order.id}/${action}`, body, method)) ?? order;
  };
  const oneUnit = (wanted: (allocation: any) => boolean) =>
    order.lines
      .flatMap((line) => line.allocations)
      .filter(wanted)
      .slice(0, 1)
      .map(({ sku, lot }) => ({ sku, quantity: 1, lot: lot ?? undefined }));

  if (random.percent(40)) await step('change', 'lines', { lines: cart(3) }, 'PUT');
  if (random.percent(80)) await step('confirm', 'confirm');
  if (order.status === 'confirmed' && random.percent(30)) {
    const lines = order.lines.map(({ sku, quantity }) => ({ sku, quantity: quantity + 1 }));
    await step('amend', 'amend', { lines });
  }
  while (order.status === 'confirmed' && random.percent(60)) {
    const lines = oneUnit((it) => it.fulfilled < it.quantity);
    if (lines.length > 0) await step('ship', 'fulfill', { lines });
  }
  const lines = oneUnit((it) => it.returned < it.fulfilled);
  if (lines.length > 0 && random.percent(55))
    await (random.percent(30)
      ? step('unship', 'unfulfill', { lines })
      : step('return', 'returns', { lines }));
  const staysOpen = order.status === 'confirmed' && random.percent(5);
  if (order.status !== 'fulfilled' && !staysOpen) await step('release', 'release');
}

/** Keeps stock scarce, writes off units that may be promised, sells at a till, sends transfers and recalls some of the lots. */
async function keepStore(random: Random, send: Send, lot: string) {
  const adjust = (reason: string, sku: string, delta: number) => {
    const line = { sku, delta, ...(sku === TRACKED && { lot, expiresOn: null }) };
    return send('adjust', '/v1/stock/adjustments', { reason, lines: [line] });
  };
  for (const sku of SKUS) {
    const [{ onHand }] = (await adjust('received', sku, random.int(1, 5)))?.lines ?? [{ onHand: 0 }];
    if (onHand > 15 || random.percent(20)) await adjust('damaged', sku, -random.int(1, 1 + (onHand >> 1)));
  }
  const some = (quantity: number) => [{ sku: SKUS[0], quantity }];
  await send('sell', '/v1/sales', { location: 'main', lines: some(1) });
  const trip = { from: 'main', to: 'quarantine', expectedOn: '2099-01-01', lines: some(2) };
  const transfer = await send('send', '/v1/incoming', trip);
  if (transfer) {
    await send('receive', `/v1/incoming/${transfer.id}/receive`, { lines: some(1) });
    if (random.percent(80)) await send('cancel', `/v1/incoming/${transfer.id}/cancel`, {});
  }
  if (random.percent(40)) {
    await send('recall', `/v1/items/${TRACKED}/lots/${lot}`, { status: 'recalled' }, 'PATCH');
  }
}

/** Shoppers, storekeepers and a reader of the feed, each call going to any of the servers. */
export class Clients {
  readonly history = new History();
  /** The feed, as one reader saw it while following its cursor. */
  readonly feed: any[] = [];
  private cursor: string | undefined;
  private running: Promise<unknown> = Promise.resolve();
  private stopping = false;

  constructor(
    private readonly seed: string,
    private readonly servers: () => Api[],
  ) {}

  start() {
    const repeat = async (name: string, act: (random: Random, send: Send, id: string) => Promise<void>) => {
      const [random, routing] = [
        new Random(`${this.seed} ${name}`),
        new Random(`${this.seed} ${name} routing`),
      ];
      const send: Send = async (kind, path, body, method = 'POST') => {
        await sleep(random.int(0, 30));
        const server = () => routing.pick(this.servers());
        return this.history.send({ kind, method, path, body }, server, random.percent(5));
      };
      for (let round = 0; !this.stopping; round++) await act(random, send, `${name}-${round}`);
    };
    this.running = Promise.all([
      ...Array.from({ length: SHOPPERS }, (_, at) => repeat(`shopper${at}`, shop)),
      ...Array.from({ length: STOREKEEPERS }, (_, at) => repeat(`keeper${at}`, keepStore)),
      repeat('reader', async (random) => {
        await this.readFeed(random.pick(this.servers())).catch(() => undefined);
        await sleep(50);
      }),
    ]);
    return this;
  }

  /** Reads on to the feed's present end. */
  async readFeed(api: Api) {
    for (;;) {
      const page = await ok(api.get(`/v1/events?limit=1000${this.cursor ? `&cursor=${this.cursor}` : ''}`));
      this.feed.push(...page.data);
      this.cursor = page.nextCursor;
      if (!page.hasMore) return;
    }
  }

  /** Resolves when `api` has decided a command that needs every item. */
  probe(api: Api) {
    const body = { lines: SKUS.map((sku) => ({ sku, quantity: 1 })), ttlSeconds: 1 };
    return this.history.send({ kind: 'reserve', method: 'POST', path: '/v1/reservations', body }, () => api);
  }

  /** Lets each client finish its order, and every attempt get its answer. */
  async stop() {
    this.stopping = true;
    await this.running;
    await this.history.settled();
  }
}
