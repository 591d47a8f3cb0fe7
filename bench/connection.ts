import { connect, type Socket } from 'node:net';

export interface Reply {
  status: number;
  head: string;
  body: string;
}

/** Every connection reads into this, which spares it a stream's events and a buffer for each answer. */
const INCOMING = Buffer.alloc(65_536);
const NOTHING = Buffer.alloc(0);

/**
 * A keep-alive HTTP connection that does as little as it can. The load shares its cores with the
 * servers under test, and a general client would take about as much of them as the fastest does.
 */
export class Connection {
  private readonly socket: Socket;
  private received: Buffer = NOTHING;
  private pending: { resolve: (reply: Reply) => void; reject: (error: Error) => void } | undefined;
  private readonly headers: string;

  constructor({ url, key }: { url: string; key: string }) {
    const { hostname, port, host } = new URL(url);
    this.headers = `HTTP/1.1\r\nhost: ${host}\r\nauthorization: Bearer ${key}\r\n`;
    const callback = (length: number) => {
      this.read(INCOMING.subarray(0, length));
      return true;
    };
    this.socket = connect({
      host: hostname,
      port: Number(port),
      noDelay: true,
      onread: { buffer: INCOMING, callback },
    })
      .on('error', (error) => this.pending?.reject(error))
      .on('close', () => this.pending?.reject(new Error('the server closed the connection')));
  }

  get(path: string): Promise<Reply> {
    return this.send(`GET ${path} ${this.headers}\r\n`);
  }

  post(path: string, body: string, idempotencyKey: string = crypto.randomUUID()): Promise<Reply> {
    const about = `content-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}`;
    return this.send(
      `POST ${path} ${this.headers}idempotency-key: ${idempotencyKey}\r\n${about}\r\n\r\n${body}`,
    );
  }

  close(): void {
    this.pending = undefined;
    this.socket.destroy();
  }

  private send(request: string): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.pending = { resolve, reject };
      this.socket.write(request);
    });
  }

  private read(chunk: Buffer): void {
    const data = this.received.length > 0 ? Buffer.concat([this.received, chunk]) : chunk;
    const start = data.indexOf('\r\n\r\n') + 4;
    const head = data.toString('latin1', 0, start);
    if (start < 4 || data.length < start + Number(/content-length: (\d+)/i.exec(head)?.[1] ?? 0)) {
      this.received = data === chunk ? Buffer.from(chunk) : data;
      return;
    }
    this.received = NOTHING;
    this.pending?.resolve({ status: Number(head.slice(9, 12)), head, body: data.toString('utf8', start) });
  }
}
