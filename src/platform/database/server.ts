import { Socket } from 'node:net';
import pg from 'pg';
import type { Address } from './address.js';
import { clientOptions, poolOf, startSession } from './connection.js';

export const BEAT_MS = 250;
/** Counted in beats, so that time for which this process itself was busy or frozen is not held against the server. */
const SILENT_BEATS = 12;

/**
 * One PostgreSQL server, and this process's connections to it.
 *
 * A server that vanishes without closing its connections leaves their queries waiting for a quarter of an
 * hour, and a time limit cannot tell those from an audit that is merely long. So one connection keeps asking
 * a trivial question, and all are ended when it gets no answer.
 */
export class Server<Status> {
  /** Its last answer. Undefined if the last question failed, and then `error` says why. */
  status: Status | undefined;
  error: Error | undefined;
  /** Whether a pooler such as PgBouncer stands in front of it. */
  pooled = false;
  /** How often it has been found anew, as after a restart. */
  contacts = 0;
  private readonly sockets = new Set<Socket>();
  private readonly probe: pg.Pool;
  private probeSocket: Socket | undefined;
  private question: { beats: number; suspects: Socket[]; answered: Promise<void> } | undefined;

  constructor(
    readonly address: Address,
    private readonly ask: (probe: pg.Pool) => Promise<Status>,
  ) {
    const next = () => ({
      ...this.clientOptions('stockhold-watch'),
      stream: () => (this.probeSocket = new Socket()),
    });
    const begin = async (client: pg.ClientBase) => {
      this.pooled = (await startSession(client)).pooled;
      this.contacts++;
    };
    this.probe = new pg.Pool({ ...poolOf(next, begin), max: 1 });
    this.probe.on('error', () => undefined);
  }

  get name(): string {
    return [this.address.host, this.address.port].filter(Boolean).join(':');
  }

  /** For a connection that is ended if the server falls silent. */
  clientOptions(application: string): pg.ClientConfig {
    return {
      ...clientOptions(this.address, application),
      stream: () => {
        const socket = new Socket().once('close', () => this.sockets.delete(socket));
        this.sockets.add(socket);
        return socket;
      },
    };
  }

  /** Call it every `BEAT_MS`. */
  beat(): Promise<void> {
    if (this.question && ++this.question.beats === SILENT_BEATS) {
      this.endConnections('has stopped answering', this.question.suspects);
      this.reconnect();
    }
    return this.refresh();
  }

  /** Resolves when `status` is up to date. */
  refresh(): Promise<void> {
    // Connections made after the question may already lead to the next primary.
    this.question ??= { beats: 0, suspects: [...this.sockets], answered: this.update() };
    return this.question.answered;
  }

  endConnections(why: string, sockets: Iterable<Socket> = this.sockets): void {
    for (const socket of sockets) socket.destroy(aborted(why));
  }

  /** Has the next question look the address up again, since it may now lead to another server. */
  reconnect(): void {
    this.probeSocket?.destroy(aborted('has stopped answering'));
  }

  async close(): Promise<void> {
    if (this.probe.ending) return;
    const ended = this.probe.end();
    if (this.question) this.reconnect();
    await ended;
  }

  private async update(): Promise<void> {
    try {
      this.status = await this.askSomehow();
      this.error = undefined;
    } catch (error) {
      this.status = undefined;
      this.error = error as Error;
    } finally {
      this.question = undefined;
    }
  }

  private async askSomehow(): Promise<Status> {
    try {
      return await this.ask(this.probe);
    } catch (error) {
      const optional = this.address.sslmode === 'prefer' || this.address.sslmode === 'allow';
      // pg has no code for this error, and no fallback of its own.
      if (!optional || !(error as Error).message.includes('does not support SSL')) throw error;
      this.address.sslmode = 'disable';
      return this.ask(this.probe);
    }
  }
}

const aborted = (why: string) => Object.assign(new Error(`PostgreSQL ${why}`), { code: 'ECONNABORTED' });
