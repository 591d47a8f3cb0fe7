import { randomUUID } from 'node:crypto';

export const ADMIN_KEY = 'test-admin-key-0123456789-0123456789';

export interface Response {
  status: number;
  headers: Headers;
  body: any;
}

type HeaderValues = Record<string, string | undefined>;

export const linesOf = (quantities: Record<string, number>) =>
  Object.entries(quantities).map(([sku, quantity]) => ({ sku, quantity }));

/** The body of a response that had to succeed. */
export async function ok(pending: Promise<Response>) {
  const { status, body } = await pending;
  if (status >= 300) throw new Error(`expected success, got ${status} ${JSON.stringify(body)}`);
  return body;
}

/** Calls the service over HTTP. Each write gets a fresh Idempotency-Key unless `headers` names one, or undefined. */
export class Api {
  constructor(
    readonly url: string,
    readonly key: string | null = ADMIN_KEY,
  ) {}

  async send(method: string, path: string, body?: unknown, headers: HeaderValues = {}): Promise<Response> {
    const all = {
      authorization: this.key === null ? undefined : `Bearer ${this.key}`,
      'content-type': body === undefined ? undefined : 'application/json',
      'idempotency-key': method === 'GET' ? undefined : randomUUID(),
      ...headers,
    };
    const response = await fetch(this.url + path, {
      method,
      headers: Object.entries(all).filter(([, value]) => value !== undefined),
      body: typeof body === 'string' || ArrayBuffer.isView(body) ? (body as any) : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = text !== '' && response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  get = (path: string, headers?: HeaderValues) => this.send('GET', path, undefined, headers);
  post = (path: string, body?: unknown, headers?: HeaderValues) => this.send('POST', path, body, headers);
  put = (path: string, body?: unknown, headers?: HeaderValues) => this.send('PUT', path, body, headers);
  patch = (path: string, body?: unknown, headers?: HeaderValues) => this.send('PATCH', path, body, headers);
  delete = (path: string, headers?: HeaderValues) => this.send('DELETE', path, undefined, headers);

  /** A caller with a new key. */
  async as(scope: string, client = scope) {
    return new Api(this.url, (await ok(this.post('/v1/keys', { client, scope }))).secret);
  }

  /** Creates or edits an item, and receives `onHand` units at `main`. */
  async item(sku: string, settings = {}, onHand = 0) {
    await ok(this.put(`/v1/items/${encodeURIComponent(sku)}`, settings));
    if (onHand > 0) await this.receive({ sku, delta: onHand });
  }

  adjust = (reason: string, ...lines: object[]) => this.post('/v1/stock/adjustments', { reason, lines });
  receive = (...lines: object[]) => ok(this.adjust('received', ...lines));
  stock = (sku: string) => ok(this.get(`/v1/items/${encodeURIComponent(sku)}/stock`));
  audit = () => ok(this.get('/v1/audit'));

  reserve = (quantities: Record<string, number>, options = {}) =>
    this.post('/v1/reservations', { lines: linesOf(quantities), ...options });
  hold = (quantities: Record<string, number>, options = {}) => ok(this.reserve(quantities, options));
  reservation = ({ id }: { id: string }) => ok(this.get(`/v1/reservations/${id}`));
  /** `action` is confirm, extend, release, fulfill or returns. */
  act = ({ id }: { id: string }, action: string, body?: object) =>
    this.post(`/v1/reservations/${id}/${action}`, body);

  async paid(quantities: Record<string, number>, options = {}) {
    return ok(this.act(await this.hold(quantities, options), 'confirm'));
  }
}
