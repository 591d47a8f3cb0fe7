import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import type { Config } from '../../src/platform/config.js';
import { Api, ok, type Response } from '../support/api.js';
import { startService } from '../support/service.js';

export const DAY = 86_400;
export const NO_ID = '00000000-0000-4000-8000-000000000000';

export function operationsOf(document: any) {
  return Object.entries<any>(document.paths).flatMap(([path, methods]) =>
    Object.entries<any>(methods).map(([method, it]) => ({ ...it, path, method: method.toUpperCase() })),
  );
}

/** Fails on an answer that the OpenAPI file does not describe, or on a success with a field that it lacks. */
export class DescribedApi extends Api {
  private readonly ajv = addFormats(new Ajv2020({ strict: false }));
  private readonly operations: any[];

  constructor(url: string, document: any) {
    super(url);
    const relative = JSON.parse(JSON.stringify(document).replaceAll('#/components/schemas/', ''));
    for (const [name, schema] of Object.entries<any>(relative.components.schemas))
      this.ajv.addSchema({ ...schema, additionalProperties: name === 'Problem' }, name);
    this.operations = operationsOf(relative);
  }

  override async send(...[method, path, ...rest]: Parameters<Api['send']>) {
    const response = await super.send(method, path, ...rest);
    const { status, headers, body } = response;
    const { responses } = this.operations.find(
      (it) => it.method === method && new RegExp(`^${it.path.replace(/{\w+}/g, '[^/]+')}(\\?|$)`).test(path),
    );
    const { content } = responses[status < 300 ? status : 'default'];
    if (content && !this.ajv.validate(content[headers.get('content-type').split(';')[0]].schema, body))
      throw new Error(`${method} ${path}: ${this.ajv.errorsText()} in ${JSON.stringify(body)}`);
    return response;
  }
}

/** A service that runs no jobs, at noon on 15 January 2031, with `main` in UTC. Its audit must end clean. */
export async function openShop(settings: Partial<Config> = {}) {
  const service = await startService(settings);
  const api = new DescribedApi(service.api.url, await ok(service.api.get('/openapi.json')));
  const noon = () => service.db.setClock('2031-01-15T12:00:00Z');
  await noon();
  await ok(api.put('/v1/locations/main', { timeZone: 'UTC' }));
  afterAll(async () => {
    const audit = await api.audit().finally(service.stop);
    expect(audit).toEqual({ ok: true, problems: [] });
  });

  /** Makes a lot-tracked item, and receives `[lot, expiresOn, units, location?]` in the order given. */
  async function lots(sku: string, receipts: [string, string | null, number, string?][], item = {}) {
    await api.item(sku, { tracking: 'lot', ...item });
    await api.receive(
      ...receipts.map(([lot, expiresOn, delta, location]) => ({ sku, lot, expiresOn, delta, location })),
    );
  }
  return { ...service, api, noon, lots };
}

/** "201", or for a problem "409 insufficient_stock". */
export const verdictOf = ({ status, body }: Response) =>
  status < 400 ? `${status}` : `${status} ${body.code}`;
export const verdict = async (pending: Promise<Response>) => verdictOf(await pending);

export function tally(responses: Response[]) {
  const counts: Record<string, number> = {};
  for (const key of responses.map(verdictOf)) counts[key] = (counts[key] ?? 0) + 1;
  return counts;
}

export const times = <T>(count: number, make: (index: number) => T) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

/** A reservation's allocations, as "main/L1 2" or "main 2". */
export const picks = ({ lines }: any): string[] =>
  lines.flatMap((line) =>
    line.allocations.map((it) => `${it.location}${it.lot ? `/${it.lot}` : ''} ${it.quantity}`),
  );

export const withKey = (key: string | undefined) => ({ 'idempotency-key': key });
