import { Connection, type Reply } from './connection.js';

export interface Target {
  url: string;
  key: string;
  pid: number;
}

export interface Line {
  sku: string;
  quantity: number;
}

/** One unit of work, of one request or several. It throws on an answer that it did not expect. */
export type Work = (connection: Connection) => Promise<unknown>;

export interface Measure {
  count: number;
  /** Units of work a second. */
  rate: number;
  p50: number;
  p99: number;
}

export const CONNECTIONS = 64;

export function expectStatus(reply: Reply, status: number): Reply {
  if (reply.status !== status) throw new Error(`expected ${status}, got ${reply.status} ${reply.body}`);
  return reply;
}

/** Reserves the carts that `cart` makes, each with a reference of its own, as a shop would. */
export const reserving =
  (cart: () => Line[], { status = 201, ...options }: { status?: number; ttlSeconds?: number } = {}) =>
  async (connection: Connection): Promise<Reply> => {
    const key = crypto.randomUUID();
    const body = JSON.stringify({ reference: key, lines: cart(), ...options });
    return expectStatus(await connection.post('/v1/reservations', body, key), status);
  };

/** Reserves, confirms and ships each cart. */
export const shipping =
  (cart: () => Line[]): Work =>
  async (connection) => {
    const { id } = JSON.parse((await reserving(cart)(connection)).body) as { id: string };
    for (const action of ['confirm', 'fulfill'])
      expectStatus(await connection.post(`/v1/reservations/${id}/${action}`, '{}'), 200);
  };

export const percentile = (values: number[], share: number): number =>
  Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(values.length * share))] ?? NaN;

/** Keeps every connection busy for some seconds, for a count of units, or until a promise settles. */
export async function load(
  targets: Target | Target[],
  work: Work,
  until: number | { count: number } | Promise<unknown>,
  connections = CONNECTIONS,
): Promise<Measure> {
  const all = [targets].flat();
  const latencies: number[] = [];
  const started = performance.now();
  let deadline = typeof until === 'number' ? started + until * 1000 : Infinity;
  let left = typeof until === 'object' && 'count' in until ? until.count : Infinity;
  const stop = () => (deadline = 0);
  if (until instanceof Promise) until.then(stop, stop);

  const drive = async (_: unknown, index: number) => {
    const connection = new Connection(all[index % all.length]!);
    try {
      for (let now = performance.now(); now < deadline && left-- > 0; now = performance.now()) {
        await work(connection);
        latencies.push(performance.now() - now);
      }
    } finally {
      if (left > 0) stop();
      connection.close();
    }
  };
  await Promise.all(Array.from({ length: connections }, drive));
  const rate = latencies.length / ((performance.now() - started) / 1000);
  return { count: latencies.length, rate, p50: percentile(latencies, 0.5), p99: percentile(latencies, 0.99) };
}
