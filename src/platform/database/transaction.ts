import pg, { type Client, type Pool, type PoolClient } from 'pg';
import { forgetPrepared, type Result, RoundTrip, type Step } from './round-trip.js';
import { BEGIN_READ, BEGIN_WRITE, READ_SETTINGS, WRITE_SETTINGS } from './begin.js';
import { type Fields, IGNORE, type Query, statement } from './statement.js';

export type { Query };

const plain = (text: string): Query => [statement(text, IGNORE), []];

const OPENINGS = {
  read: [plain(BEGIN_READ), plain(READ_SETTINGS)],
  write: [plain(BEGIN_WRITE), plain(WRITE_SETTINGS)],
};
const COMMIT = plain('COMMIT');
/** Unnamed, so that it cannot be the statement that is missing. */
const ROLLBACK: Query = [{ name: '', text: 'ROLLBACK', decode: IGNORE }, []];

/** No such prepared statement; or one that was prepared for an earlier schema. */
const NOT_PREPARED = /^(26000|0A000)/;

/** The server is ending the connection, or has turned read-only. An error's severity is no guide: it is translated. */
const UNUSABLE = /^(08|57P|25P0[34]|25006)/;

/** The connection failed, so what was last sent on it may or may not have happened. */
export class ConnectionLost extends Error {}

/** One transaction. The statements of a `send` share a round trip. */
export class Transaction {
  private open = true;
  private broken = false;

  private constructor(
    private readonly client: PoolClient,
    private opening: Query[],
    private readonly patienceMs: number,
  ) {}

  /**
   * Runs `work` in a transaction, which is rolled back unless `work` commits it.
   *
   * A pooler may hand the transaction to a server process that lacks a statement. `work` then runs again and
   * prepares all that it sends, so before long every process has them all, and keeps its plans.
   */
  static async run<T>(
    pool: Pool,
    mode: keyof typeof OPENINGS,
    patienceMs: number,
    work: (transaction: Transaction) => Promise<T>,
    afresh = false,
  ): Promise<T> {
    const client = await pool.connect().catch((cause: unknown) => {
      throw new ConnectionLost('cannot connect to PostgreSQL', { cause });
    });
    const transaction = new Transaction(client, OPENINGS[mode], patienceMs);
    if (afresh) forgetPrepared((client as unknown as Client).connection);
    try {
      return await work(transaction);
    } catch (error) {
      if (afresh || !(error instanceof pg.DatabaseError && NOT_PREPARED.test(error.code ?? ''))) throw error;
    } finally {
      // No answer waits for a rollback.
      void transaction.end();
    }
    return Transaction.run(pool, mode, patienceMs, work, true);
  }

  async send<Row = never>(...queries: Query[]): Promise<Result<Row>[]> {
    const results = (await this.exchange([...this.opening, ...queries])).slice(-queries.length);
    for (const [index, [{ decode }]] of queries.entries()) {
      results[index]!.rows = (results[index]!.rows as Fields[]).map(decode);
    }
    return results as Result<Row>[];
  }

  async commit(writes: Step[]): Promise<void> {
    const commit = (await this.exchange([...writes, COMMIT])).at(-1);
    // In a transaction that has failed, COMMIT succeeds too, and says that it rolled back.
    if (commit?.tag !== 'COMMIT') throw new Error('the transaction was rolled back');
    this.open = false;
  }

  private async exchange(steps: Step[]): Promise<Result[]> {
    const { stream } = (this.client as unknown as Client).connection;
    this.opening = [];
    // A server that has vanished without closing the connection would otherwise stall the lane for good.
    const timer = setTimeout(
      () => stream.destroy(new Error('PostgreSQL did not answer in time')),
      this.patienceMs,
    );
    try {
      return await new Promise((resolve, reject) => this.client.query(new RoundTrip(steps, resolve, reject)));
    } catch (error) {
      if (error instanceof pg.DatabaseError && !UNUSABLE.test(error.code ?? '')) throw error;
      this.broken = true;
      throw new ConnectionLost('lost the connection to PostgreSQL', { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }

  private async end(): Promise<void> {
    if (this.open && !this.broken) await this.exchange([ROLLBACK]).catch(() => (this.broken = true));
    this.client.release(this.broken);
  }
}
