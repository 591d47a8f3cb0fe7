import { fastifyCookie } from '@fastify/cookie';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Database } from '../../platform/database/database.js';
import { SESSION_SECONDS } from './sessions.service.js';

/** Undefined on the command line, which has the providers and no server. */
export const fastifyOf = (host: Partial<HttpAdapterHost>) => host.httpAdapter?.getInstance<FastifyInstance>();

@Injectable()
export class SessionCookie implements OnModuleInit {
  /** Browsers share cookies among a host's ports, so each installation has a name of its own. */
  private readonly name: string;

  constructor(
    private readonly host: HttpAdapterHost,
    { installationId }: Database,
  ) {
    this.name = `stockhold_${installationId.slice(0, 8)}`;
  }

  /** The plugin's functions work only once it is registered. A scope of its own keeps its hooks off every route. */
  onModuleInit(): void {
    void fastifyOf(this.host)?.register(async (scope) => {
      await scope.register(fastifyCookie);
    });
  }

  read({ headers }: FastifyRequest): string | undefined {
    return headers.cookie === undefined ? undefined : fastifyCookie.parse(headers.cookie)[this.name];
  }

  /** Null removes it. */
  write(reply: FastifyReply, token: string | null): void {
    const cookie = fastifyCookie.serialize(this.name, token ?? '', {
      path: '/',
      httpOnly: true,
      sameSite: 'strict',
      // The page's origin tells of TLS that ends at a proxy.
      secure: reply.request.headers.origin?.startsWith('https:') ?? false,
      maxAge: token === null ? 0 : SESSION_SECONDS,
    });
    void reply.header('set-cookie', cookie);
  }
}

/**
 * SameSite still lets a sibling domain or another port send the cookie, so a write must come from this very
 * origin. Browsers send Sec-Fetch-Site only over HTTPS and to localhost; elsewhere, Origin decides.
 */
export function isForeignWrite({ method, headers }: FastifyRequest): boolean {
  if (method === 'GET' || method === 'HEAD') return false;
  const { 'sec-fetch-site': site, origin = '', host } = headers;
  if (site !== undefined) return site !== 'same-origin';
  return !URL.canParse(origin) || new URL(origin).host !== host;
}
