import { Socket } from 'node:net';
import pg from 'pg';
import { connectionOptions } from './connection.js';

const BEAT_MS = 500;
/** Counted in beats, so that time for which this process itself was busy or frozen is not held against the server. */
const SILENT_BEATS = 6;

const READ_ONLY = '25006';

/** A standby would refuse writes and, worse, answer reads with old stock. */
async function requirePrimary(client: pg.ClientBase | pg.Pool): Promise<void> {
  const { rows } = await client.query<{ transaction_read_only: string }>('SHOW transaction_read_only');
  if (rows[0]!.transaction_read_only === 'off') return;
  throw Object.assign(new Error('the server is a standby, or is set to be read-only'), { code: READ_ONLY });
}

/**
 * A server that vanishes without closing its connections leaves their queries waiting for a quarter of an
 * hour, and a time limit cannot tell those from an audit that is merely long. So one connection keeps asking
 * a trivial question, and all are ended when it gets no answer or finds the server demoted.
 */
export class ConnectionWatch {
  private readonly sockets = new Set<Socket>();
  private readonly probe: pg.Pool;
  private readonly timer: NodeJS.Timeout;
  private question: { beats: number; suspects: Socket[] } | undefined;

  constructor(private readonly databaseUrl: string) {
    this.probe = new pg.Pool({ ...this.poolOptions('stockhold-watch'), max: 1 });
    this.probe.on('error', () => undefined);
    this.timer = setInterval(() => {
      this.beat();
    }, BEAT_MS).unref();
  }

  /** For a pool whose connections are watched. */
  poolOptions(application: string): pg.PoolConfig {
    return {
      ...connectionOptions(this.databaseUrl, application),
      stream: () => {
        const socket = new Socket().once('close', () => this.sockets.delete(socket));
        this.sockets.add(socket);
        return socket;
      },
      // A connection's failure reaches whoever is using it through their query.
      // eslint-disable-next-line @typescript-eslint/no-misused-promises -- pg awaits it, though its types say void
      onConnect: (client) => requirePrimary(client.on('error', () => undefined)),
    };
  }

  async close(): Promise<void> {
    if (!this.probe.ending) await this.probe.end();
    clearInterval(this.timer);
  }

  private beat(): void {
    if (this.question) {
      if (++this.question.beats === SILENT_BEATS)
        endConnections(this.question.suspects, 'has stopped answering');
      return;
    }
    const asked = requirePrimary(this.probe);
    // Connections made after the question may already lead to the next primary.
    const suspects = [...this.sockets];
    this.question = { beats: 0, suspects };
    void asked
      .catch((error: unknown) => {
        if ((error as { code?: string }).code === READ_ONLY) endConnections(suspects, 'has become read-only');
      })
      .finally(() => (this.question = undefined));
  }
}

function endConnections(sockets: Socket[], why: string): void {
  const error = Object.assign(new Error(`PostgreSQL ${why}`), { code: 'ECONNABORTED' });
  for (const socket of sockets) socket.destroy(error);
}
