import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { ENGINE_APPLICATION } from '../../src/platform/database/begin.js';
import { statement } from '../../src/platform/database/statement.js';

const COMMIT = statement('COMMIT').name;

/** A batch that holds its locks, with its write and commit kept back in the proxy. */
export interface Caught {
  /** Passes on the write and two bytes of the next message: the server has done the work, and looks busy. */
  stopInMidMessage(): void;
  /** Passes on the rest, and carries on as usual. */
  resume(): void;
  cut(): void;
  /** Lets the commit happen, and resolves when the server has confirmed it. The confirmation is dropped. */
  commitUnheard(): Promise<void>;
}

interface Link {
  client: Socket;
  server?: Socket;
  silent: boolean;
}

function endOfFirstExecute(messages: Buffer) {
  let at = 0;
  for (let type = ''; type !== 'E'; at += 1 + messages.readInt32BE(at + 1)) {
    type = String.fromCharCode(messages[at]);
  }
  return at;
}

/** Stands between one process and PostgreSQL, as the network does. */
export class Proxy {
  private readonly links = new Set<Link>();
  private readonly listener = createServer({ noDelay: true }, (client) => this.accept(client));
  private reachable = true;
  private trap: ((caught: Caught) => void) | undefined;
  url: string;
  /** How many connections have been made to it. */
  accepted = 0;

  private constructor(private port: number) {}

  static async to(databaseUrl: string) {
    const url = new URL(databaseUrl);
    const proxy = new Proxy(Number(url.port));
    await once(proxy.listener.listen(0, '127.0.0.1'), 'listening');
    url.port = String((proxy.listener.address() as AddressInfo).port);
    proxy.url = url.href;
    return proxy;
  }

  catchNextCommit() {
    return new Promise<Caught>((resolve) => (this.trap = resolve));
  }

  disarm() {
    this.trap = undefined;
  }

  /** Nothing passes any more, and the process is told nothing. Its connections stay dead after `leadTo`. */
  partition() {
    this.reachable = false;
    for (const link of this.links) link.silent = true;
  }

  /** Where new connections go from now on. */
  leadTo(port = this.port) {
    this.port = port;
    this.reachable = true;
  }

  cutAll() {
    for (const { client, server } of this.links) {
      client.destroy();
      server?.destroy();
    }
    this.links.clear();
  }

  close() {
    this.listener.close();
    this.cutAll();
  }

  private accept(client: Socket) {
    this.accepted++;
    const link: Link = { client: client.on('error', () => undefined), silent: !this.reachable };
    this.links.add(link);
    if (link.silent) return void client.resume();

    const server = (link.server = connect({ host: '127.0.0.1', port: this.port, noDelay: true }));
    server.on('error', () => undefined).on('close', () => link.silent || client.end());
    client.on('close', () => {
      if (link.silent) return;
      server.end();
      this.links.delete(link);
    });
    let hear = (chunk: Buffer): unknown => client.write(chunk);
    server.on('data', (chunk: Buffer) => link.silent || hear(chunk));

    let isEngine: boolean | undefined;
    client.on('data', (chunk: Buffer) => {
      if (link.silent) return;
      isEngine ??= chunk.includes(ENGINE_APPLICATION);
      const { trap } = this;
      if (!trap || !isEngine || !chunk.includes(COMMIT)) return void server.write(chunk);
      this.trap = undefined;
      client.pause();
      let sent = 0;
      const pass = (end = chunk.length) => void server.write(chunk.subarray(sent, (sent = end)));
      trap({
        stopInMidMessage: () => pass(endOfFirstExecute(chunk) + 2),
        resume() {
          pass();
          client.resume();
        },
        cut: () => void client.destroy(),
        commitUnheard: () =>
          new Promise((resolve) => {
            // A batch that lost a race says ROLLBACK, or reports an error and says no more.
            hear = (reply) => /COMMIT|ROLLBACK|ERROR/.test(reply.toString('latin1')) && resolve();
            pass();
          }),
      });
    });
  }
}
