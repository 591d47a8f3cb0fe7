import type { Connection, Submittable } from 'pg';
import type { Fields, Query } from './statement.js';

export interface Result<Row = unknown> {
  rows: Row[];
  tag: string;
}

/** A query, or a way to make one while PostgreSQL runs those before it. If that throws, nothing more is sent. */
export type Step = Query | (() => Query);

const preparedOn = new WeakMap<Connection, Set<string>>();

/** Has each statement prepared again when it is next sent. */
export function forgetPrepared(connection: Connection): void {
  preparedOn.delete(connection);
}

/**
 * Several prepared statements with one Sync after them, through pg's interface for custom queries.
 * PostgreSQL answers them all in one packet, and after an error it skips the rest, COMMIT included.
 * pg's own pipeline syncs and describes each statement, which doubles the cost of a small batch.
 */
export class RoundTrip implements Submittable {
  private readonly results: Result[] = [];
  private readonly names: string[] = [];
  private rows: Fields[] = [];

  constructor(
    private readonly steps: Step[],
    private readonly resolve: (results: Result[]) => void,
    private readonly reject: (error: unknown) => void,
  ) {}

  submit(connection: Connection): void {
    const prepared = preparedOn.get(connection);
    const { stream } = connection;
    for (const step of this.steps) {
      if (typeof step === 'function') stream.uncork();
      const [{ name, text }, values] = typeof step === 'function' ? step() : step;
      if (stream.writableCorked === 0) stream.cork();
      // The unnamed statement lasts only until the next.
      if (name) this.names.push(name);
      if (!prepared?.has(name)) {
        // A round trip that failed may or may not have prepared it.
        connection.close({ type: 'S', name }, true);
        connection.parse({ name, text, types: [] }, true);
      }
      connection.bind({ statement: name, values }, true);
      connection.execute(null, true);
    }
    connection.sync();
    stream.uncork();
  }

  handleDataRow({ fields }: { fields: Fields }): void {
    this.rows.push(fields);
  }

  handleCommandComplete({ text }: { text: string }): void {
    this.results.push({ rows: this.rows, tag: text });
    this.rows = [];
  }

  handleError(error: unknown): void {
    this.reject(error);
  }

  handleReadyForQuery(connection: Connection): void {
    const prepared = preparedOn.getOrInsertComputed(connection, () => new Set());
    for (const name of this.names) prepared.add(name);
    this.resolve(this.results);
  }
}
