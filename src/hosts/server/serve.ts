import type { Server } from 'node:http';
import { Server as Listener } from 'node:net';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Config } from '../../platform/config.js';
import { within } from '../../platform/time.js';
import { withDatabaseUrl } from '../cluster/database-url.js';

/** How long a request may still arrive on a connection that was open when the service was told to stop. */
const LAST_CALL_MS = 1_000;
/** Longer than a command waits for a locked item, and shorter than the 30 s that Kubernetes allows. */
const GIVE_UP_MS = 25_000;

/** Resolves on the first signal. Later ones change nothing: under npm, one Ctrl-C arrives twice. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
}

/** `Server.close` drops idle keep-alive connections at once, and with them any request that is on its way. */
async function drain(server: Server): Promise<void> {
  server.prependListener('request', (_request, response) => response.setHeader('connection', 'close'));
  setTimeout(() => {
    server.closeAllConnections();
  }, GIVE_UP_MS).unref();
  await within(LAST_CALL_MS, new Promise((resolve) => Listener.prototype.close.call(server, resolve)));
}

/** Serves while `running` does, then answers the requests in hand and stops. */
export function serve(
  config: Config,
  running: (app: NestFastifyApplication, url: string) => Promise<void>,
): Promise<void> {
  return withDatabaseUrl(async (databaseUrl) => {
    const { createServer } = await import('./server.js');
    const app = await createServer(Object.assign(config, { databaseUrl }));
    try {
      const { port, host } = config;
      await app.listen({ port, host, backlog: 4096 }).catch((error: unknown) => {
        const taken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
        throw taken ? new Error(`Port ${port} is in use; set PORT to another.`) : error;
      });
      await running(app, await app.getUrl());
      await drain(app.getHttpServer());
    } finally {
      await app.close();
    }
  }, config);
}
