import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Target } from './load.js';

export const KEY = 'bench-admin-key-0123456789-0123456789';

/** The product or a rival, in a process of its own. */
export class Server implements Target {
  readonly key = KEY;
  private peak = 0;

  private constructor(
    readonly url: string,
    readonly pid: number,
    readonly stop: () => Promise<void>,
  ) {}

  /** `script` is relative to this folder, and prints the address that it is listening on. */
  static async start(
    script: string,
    args: string[],
    environment: NodeJS.ProcessEnv,
    node = process.execPath,
  ): Promise<Server> {
    const path = fileURLToPath(new URL(script, import.meta.url));
    const env = { PATH: process.env.PATH, PORT: '0', STOCKHOLD_ADMIN_KEY: KEY, ...environment };
    const child = spawn(node, [path, ...args], { env, stdio: ['ignore', 'pipe', 'inherit'] });
    const exited = once(child, 'exit');
    const url = await new Promise<string>((resolve, reject) => {
      child.stdout.on('data', (chunk: Buffer) => {
        const address = /listening on (http\S+)/.exec(chunk.toString())?.[1];
        if (address) resolve(address);
      });
      void exited.then(() => {
        reject(new Error(`${script} ended before it listened`));
      });
    });
    return new Server(url, child.pid!, async () => {
      child.kill();
      await exited;
    });
  }

  /** For setting up and for timing single calls. Throws unless it succeeds. */
  async call<T = unknown>(method: string, path: string, body?: unknown): Promise<T> {
    const isFile = body instanceof Uint8Array;
    const response = await fetch(this.url + path, {
      method,
      headers: {
        authorization: `Bearer ${KEY}`,
        'idempotency-key': crypto.randomUUID(),
        'content-type': isFile ? 'application/octet-stream' : 'application/json',
      },
      body: isFile ? (body as Uint8Array<ArrayBuffer>) : JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text.slice(0, 500)}`);
    return (text && response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text) as T;
  }

  /** The most resident memory seen by this and earlier calls, in MB. */
  peakMemory(): number {
    const kilobytes = Number(
      execFileSync('ps', ['-o', 'rss=', '-p', String(this.pid)], { encoding: 'utf8' }),
    );
    return (this.peak = Math.max(this.peak, kilobytes / 1024));
  }
}
