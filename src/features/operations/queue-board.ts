import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Authenticator, NO_KEY } from '../auth/authenticator.js';
import { fastifyOf } from '../auth/session-cookie.js';
import { sendPage, wantsPage } from '../console/console-pages.js';
import { Config } from '../../platform/config.js';
import { Failure } from '../../platform/failure.js';
import { asProblem } from '../problem.js';
import { Queues } from '../../platform/queue/queues.js';
import { QUEUE_NAMES } from './queue-names.js';

const PATH = '/queues';

const SIGN_IN = new Failure(
  'unauthorized',
  'Sign in to the console with an admin key, then open this page again.',
);

/** The board's page links to fonts on another host. */
const FOREIGN_LINK = /<link [^>]*href="https:[^>]*>/g;

const CONTENT_POLICY = `default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'`;

/** bull-board, for admins. It is read-only: a job is only a reminder, so there is nothing to mend in one. */
@Injectable()
export class QueueBoard implements OnModuleInit {
  constructor(
    private readonly host: HttpAdapterHost,
    private readonly authenticator: Authenticator,
    private readonly queues: Queues,
    private readonly config: Config,
  ) {}

  onModuleInit(): void {
    if (this.config.role === 'worker') return;
    void fastifyOf(this.host)?.register((scope) => this.mount(scope));
  }

  private async mount(scope: FastifyInstance): Promise<void> {
    const { createBullBoard } = await import('@bull-board/api');
    const { BullMQAdapter } = await import('@bull-board/api/bullMQAdapter');
    const { FastifyAdapter } = await import('@bull-board/fastify');
    const serverAdapter = new FastifyAdapter().setBasePath(PATH);
    const board = createBullBoard({
      queues: [],
      serverAdapter,
      // Workers are found by the names of their connections, which ours lack: it would always show none.
      options: { uiConfig: { boardTitle: 'Stockhold', showWorkers: false } },
    });

    scope.addHook('onRequest', async (request, reply) => {
      const failure = await this.failureOf(request);
      // The console asks them to sign in, and then loads this address again.
      if (failure && wantsPage(request))
        return reply.send(await sendPage(request, reply.code(failure.code === 'forbidden' ? 403 : 401)));
      if (failure) return reply.send(asProblem(reply, failure));
      // Only now, since opening a queue takes a connection.
      board.setQueues(
        QUEUE_NAMES.map((name) => new BullMQAdapter(this.queues.queue(name), { readOnlyMode: true })),
      );
      void reply.header('content-security-policy', CONTENT_POLICY);
      return undefined;
    });
    scope.addHook('onSend', (request, _reply, page, done) => {
      done(null, wantsPage(request) && typeof page === 'string' ? page.replace(FOREIGN_LINK, '') : page);
    });
    await scope.register(serverAdapter.registerPlugin(), { prefix: PATH });
  }

  private async failureOf(request: FastifyRequest): Promise<Failure | null> {
    const identity = await this.authenticator.identify(request);
    if (identity === NO_KEY) return SIGN_IN;
    if (identity instanceof Failure) return identity;
    if (identity.scope !== 'admin') return new Failure('forbidden', 'The queue board needs an admin key.');
    const isRead = request.method === 'GET' || request.method === 'HEAD';
    return isRead ? null : new Failure('forbidden', 'The queue board is read-only.');
  }
}
