import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import pg from 'pg';

// A loopback relay in front of PostgreSQL that keeps every message for a timer's millisecond, as a network would.
const { host, port } = new pg.Client(process.env.DATABASE_URL);

function relay(from: Socket, to: Socket): void {
  from.on('data', (chunk: Buffer) => setTimeout(() => to.write(chunk), 1));
  from.on('close', () => setTimeout(() => to.destroy(), 1)).on('error', () => undefined);
}

const server = createServer({ noDelay: true }, (client) => {
  const database = connect(`${host}/.s.PGSQL.${port}`);
  relay(client, database);
  relay(database, client);
}).listen(0, '127.0.0.1', () => {
  console.log(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
