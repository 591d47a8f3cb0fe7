import type { IncomingMessage, Server } from 'node:http';

const HEADER = 'x-request-id';
const FITS = /^[ -~]{1,200}$/;

/** The caller's own name for a request, if it is one that can be repeated in a header and a log. */
export function requestIdOf({ headers }: Pick<IncomingMessage, 'headers'>): string | undefined {
  const id = headers[HEADER];
  return typeof id === 'string' && FITS.test(id) ? id : undefined;
}

/** Beneath Fastify, where it reaches every kind of answer and costs a request without one a single look-up. */
export function echoRequestIds(server: Server): void {
  server.prependListener('request', (request, response) => {
    const id = requestIdOf(request);
    if (id !== undefined) response.setHeader(HEADER, id);
  });
}
