import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Api, ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { freePort } from '../support/servers.js';
import { eventually, spawnService } from '../support/service.js';
import { Admin, Shopper, type Variant } from './apis.js';

export const PROJECT = process.env.VENDURE_SHOP;

/** Stands between the shop and Stockhold, as the network does. */
class Network {
  url: string;
  target: string;
  isCut = false;
  /** The method and path of each call. */
  calls: string[] = [];
  /** The answer to a call that this picks is lost. */
  loses: (call: string) => boolean = () => false;
  /** What the card provider does when it calls `/meanwhile`. */
  meanwhile: () => unknown;
  private readonly server = createServer((request, response) => {
    this.pass(request, response).catch(() => response.destroy());
  });

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  private async pass(request: IncomingMessage, response: ServerResponse) {
    const { method, url, headers } = request;
    if (url === '/meanwhile') return Promise.resolve(this.meanwhile()).then(() => response.end());
    if (this.isCut) return response.destroy();
    const call = `${method} ${url}`;
    this.calls.push(call);
    const body = method === 'GET' ? undefined : await buffer(request);
    const answer = await fetch(this.target + url, { method, headers: headers as any, body });
    const text = await answer.text();
    if (this.loses(call)) return response.destroy();
    response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') }).end(text);
  }
}

export type Vendure = Awaited<ReturnType<Rig['startVendure']>>;

/** Stockhold and a Vendure shop, each in processes and a database of its own. */
export class Rig {
  readonly network = new Network();
  stockhold: Awaited<ReturnType<typeof spawnService>>;
  stockholdDb: TestDatabase;
  shopDb: TestDatabase;
  /** The first process that runs. */
  vendure: Vendure;
  admin: Admin;
  private key: string;
  private readonly processes: Vendure[] = [];
  private readonly books = join(PROJECT, `${crypto.randomUUID()}.txt`);

  /** With an admin key, as the console has. */
  get api(): Api {
    return this.stockhold.api;
  }

  async start(plugin: object | null = {}) {
    [this.stockholdDb, this.shopDb] = [await TestDatabase.create(), await TestDatabase.create()];
    writeFileSync(this.books, '');
    await this.network.start();
    await this.startStockhold();
    this.key = (await this.api.as('shop')).key;
    this.vendure = await this.startVendure(plugin, 'new');
    this.admin = await new Admin(this.vendure.url).signIn();
    return this;
  }

  async startStockhold() {
    this.stockhold = await spawnService({ DATABASE_URL: this.stockholdDb.url });
    this.network.target = this.api.url;
  }

  /** `plugin` has its options, or is null for a shop without it. */
  async startVendure(plugin: object | null = {}, schema = '', port?: number) {
    port ??= await freePort();
    const env = {
      DATABASE_URL: this.shopDb.url,
      PORT: String(port),
      PLUGIN: plugin ? JSON.stringify({ url: this.network.url, key: this.key, ...plugin }) : '',
      SCHEMA: schema,
      CARD_BOOKS: this.books,
      VENDURE_DISABLE_TELEMETRY: 'true',
    };
    const child = spawn(process.execPath, ['main.cjs'], { cwd: PROJECT, env });
    const exited = once(child, 'exit');
    const stop = (signal: NodeJS.Signals = 'SIGKILL') => (child.kill(signal), exited);
    const vendure = { url: `http://127.0.0.1:${port}`, port, output: '', stop };
    this.processes.push(vendure);
    await new Promise<void>((resolve, reject) => {
      const collect = (chunk: Buffer) => (vendure.output += chunk).includes('listening on') && resolve();
      child.stdout.on('data', collect);
      child.stderr.on('data', collect);
      void exited.then(() => reject(new Error(`Vendure ended:\n${vendure.output}`)));
    });
    return vendure;
  }

  async restartVendure(plugin: object | null = {}, schema = '') {
    await this.vendure.stop();
    this.vendure = await this.startVendure(plugin, schema, this.vendure.port);
  }

  async stop() {
    await Promise.all([...this.processes.map((it) => it.stop()), this.stockhold?.stop('SIGKILL')]);
    this.network.stop();
  }

  shopper = (channel?: string) => new Shopper(this.vendure.url, channel);

  /** Waits until the outbox is empty, but for tasks that have failed, and gives those. */
  settled() {
    return eventually(async () => {
      const { outage, waiting, problems } = await this.admin.status();
      expect({ outage, waiting }).toEqual({ outage: null, waiting: 0 });
      return problems;
    });
  }

  async variant(...how: Parameters<Admin['variant']>) {
    const variant = await this.admin.variant(...how);
    await this.settled();
    return variant;
  }

  /** What the card provider has done for an order. */
  card({ code }: { code: string }) {
    const entries = readFileSync(this.books, 'utf8').split('\n');
    return entries.filter((it) => it.endsWith(` ${code}`)).map((it) => it.split(' ')[0]);
  }

  webhook = ({ code }: { code: string }, query = '') =>
    fetch(`${this.vendure.url}/webhook?code=${code}${query}`);

  /** An order's newest. */
  reservation = async ({ code }: { code: string }) =>
    (await ok(this.api.get(`/v1/reservations?reference=${code}`))).data[0];

  /** Waits until Stockhold has these figures, and Vendure's admin shows them. */
  async agreeOn(variant: Variant, { onHand, held = 0, committed = 0 }: Record<string, number>) {
    await this.settled();
    await eventually(async () => {
      expect(await this.api.stock(variant.sku)).toMatchObject({ onHand, held, committed });
      expect(await this.admin.level(variant)).toEqual([onHand, held + committed]);
    }, 15_000);
  }
}
