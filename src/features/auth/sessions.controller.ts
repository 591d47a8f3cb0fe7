import { Controller, Delete, Get, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Database } from '../../platform/database/database.js';
import { type Caller, Route, CurrentCaller } from '../../platform/http/route.js';
import { bearerOf, NO_KEY } from './authenticator.js';
import { SessionCookie } from './session-cookie.js';
import { SessionDto } from './sessions.dto.js';
import { SessionsService } from './sessions.service.js';

@Controller('v1/session')
export class SessionsController {
  constructor(
    private readonly sessions: SessionsService,
    private readonly cookie: SessionCookie,
    private readonly database: Database,
  ) {}

  @Post()
  @Route({
    id: 'signIn',
    summary: "Exchange the request's key for the console's cookie, which lasts 12 hours",
    scopes: ['read'],
    idempotencyKey: 'ignored',
    status: 201,
    returns: SessionDto,
  })
  async signIn(@CurrentCaller() caller: Caller, @Res({ passthrough: true }) reply: FastifyReply) {
    const secret = bearerOf(reply.request);
    // A session that could open another would never run out.
    if (secret === undefined) throw NO_KEY;
    await this.end(reply.request);
    const token = await this.sessions.open(secret);
    this.cookie.write(reply, token);
    return this.describe(caller, token);
  }

  @Get()
  @Route({ id: 'getSession', summary: 'Who is calling', scopes: ['read', 'shop'], returns: SessionDto })
  get(@CurrentCaller() caller: Caller, @Req() request: FastifyRequest) {
    return this.describe(caller, bearerOf(request) === undefined ? this.cookie.read(request) : undefined);
  }

  @Delete()
  @Route({
    id: 'signOut',
    summary: "End the cookie's session",
    scopes: ['read'],
    idempotencyKey: 'ignored',
    status: 204,
  })
  async signOut(@Req() request: FastifyRequest, @Res({ passthrough: true }) reply: FastifyReply) {
    await this.end(request);
    this.cookie.write(reply, null);
  }

  private async describe({ client, scope }: Caller, token: string | undefined): Promise<SessionDto> {
    const session = token === undefined ? null : await this.sessions.identify(token);
    return { client, scope, keyId: session?.keyId ?? null, now: (await this.database.now()).toISOString() };
  }

  private async end(request: FastifyRequest): Promise<void> {
    const token = this.cookie.read(request);
    if (token !== undefined) await this.sessions.close(token);
  }
}
