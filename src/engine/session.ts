import type { Client, Pool, PoolClient, QueryResult, QueryResultRow } from 'pg';
import { BEGIN_READ, BEGIN_WRITE, READ_SETTINGS, WRITE_SETTINGS } from './sql/begin.js';
import { type Statement, statement } from './sql/statement.js';

const OPENINGS = {
  read: [statement(BEGIN_READ), statement(READ_SETTINGS)],
  write: [statement(BEGIN_WRITE), statement(WRITE_SETTINGS)],
};

const COMMIT = statement('COMMIT');

export type Query = [Statement, string[]];

/** The connection failed, so what was last sent on it may or may not have happened. */
export class ConnectionLost extends Error {}

/** One transaction on a pipelined connection: the statements of a `send` share a round trip. */
export class Session {
  private opening: Query[];
  private open = true;
  private broken = false;

  private constructor(
    private readonly client: PoolClient,
    mode: keyof typeof OPENINGS,
    private readonly patienceMs: number,
  ) {
    this.opening = OPENINGS[mode].map((it) => [it, []]);
  }

  /** Runs `work` in a transaction, which is rolled back unless `work` commits it. */
  static async run<T>(
    pool: Pool,
    mode: keyof typeof OPENINGS,
    patienceMs: number,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    const client = await pool.connect().catch((cause: unknown) => {
      throw new ConnectionLost('cannot connect to PostgreSQL', { cause });
    });
    const session = new Session(client, mode, patienceMs);
    try {
      return await work(session);
    } finally {
      session.end();
    }
  }

  async send<Row extends QueryResultRow = never>(...queries: Query[]): Promise<QueryResult<Row>[]> {
    const { client } = this;
    const { stream } = (client as unknown as Client).connection;
    const all = [...this.opening.splice(0), ...queries];
    // A server that has vanished without closing the connection would otherwise stall the lane for good.
    const timer = setTimeout(
      () => stream.destroy(new Error('PostgreSQL did not answer in time')),
      this.patienceMs,
    );
    stream.cork();
    const pending = all.map(([{ name, text }, values]) => client.query<Row>({ name, text, values }));
    stream.uncork();
    try {
      return (await Promise.all(pending)).slice(-queries.length);
    } catch (error) {
      if ((error as { severity?: string }).severity === 'ERROR') throw error;
      this.broken = true;
      throw new ConnectionLost('lost the connection to PostgreSQL', { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }

  async commit(write: Query): Promise<void> {
    const [, commit] = await this.send(write, [COMMIT, []]);
    // After an error, COMMIT succeeds too, and says that it rolled back.
    if (commit?.command !== 'COMMIT') throw new Error('the transaction was rolled back');
    this.open = false;
  }

  /** Not awaited: whatever uses the connection next is queued behind the rollback. */
  private end(): void {
    if (this.open && !this.broken) this.client.query('ROLLBACK').catch(() => undefined);
    this.client.release(this.broken);
  }
}
