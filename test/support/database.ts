import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { connectionOptions } from '../../src/platform/database/connection.js';
import { unpack } from '../../src/store/packed-json.js';

/** A database of its own for a test. It lasts as long as the test server does. */
export class TestDatabase {
  private offsetMs = 0;

  constructor(readonly url: string) {}

  static async create(server = process.env.TEST_POSTGRES_URL) {
    const name = `test_${randomUUID().replaceAll('-', '')}`;
    await new TestDatabase(server).query(`CREATE DATABASE ${name}`);
    return new TestDatabase(Object.assign(new URL(server), { pathname: name }).href);
  }

  /** The caller ends it. */
  async connect() {
    const client = new pg.Client(connectionOptions(this.url, 'test'));
    client.on('error', () => undefined);
    await client.connect();
    return client;
  }

  async query(sql: string, values?: unknown[]): Promise<any[]> {
    const client = await this.connect();
    try {
      return (await client.query(sql, values)).rows;
    } finally {
      await client.end();
    }
  }

  /** Moves the clock by which the service judges deadlines and dates. It goes on running from there. */
  async advance(seconds: number) {
    this.offsetMs += seconds * 1000;
    await this.query(`CREATE OR REPLACE FUNCTION stockhold.clock() RETURNS timestamptz LANGUAGE sql VOLATILE
      AS $$ SELECT clock_timestamp() + make_interval(secs => ${this.offsetMs / 1000}) $$`);
  }

  setClock(instant: string) {
    return this.advance((Date.parse(instant) - Date.now() - this.offsetMs) / 1000);
  }

  /** The stored events whose type is LIKE `type`, oldest first. */
  async events(type = '%') {
    const rows = await this.query(
      'SELECT id, type, body FROM stockhold.events WHERE type LIKE $1 ORDER BY id',
      [type],
    );
    return rows.map(({ body, ...event }) => ({ ...event, data: JSON.parse(unpack(body)) }));
  }
}
