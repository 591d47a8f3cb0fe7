import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fastifyStatic } from '@fastify/static';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { fastifyOf } from '../auth/session-cookie.js';
import { Config } from '../../platform/config.js';

const BUILD = join(createRequire(import.meta.url).resolve('stockhold/package.json'), '../dist/console');

/** The nonce is for the style elements that the UI library writes. No inline script is allowed. */
const policyOf = (nonce: string): string =>
  [
    `default-src 'none'`,
    `script-src 'self'`,
    `style-src 'self' 'nonce-${nonce}'`,
    `img-src 'self' data:`,
    `connect-src 'self'`,
    `base-uri 'none'`,
    `form-action 'none'`,
    `frame-ancestors 'none'`,
  ].join('; ');

export const wantsPage = ({ headers }: FastifyRequest): boolean =>
  headers.accept?.includes('text/html') ?? false;

export async function sendPage(_request: FastifyRequest, reply: FastifyReply): Promise<string> {
  const page = await readFile(join(BUILD, 'index.html'), 'utf8');
  const nonce = randomBytes(16).toString('base64');
  void reply.type('text/html; charset=utf-8').headers({
    'content-security-policy': policyOf(nonce),
    'cache-control': 'no-store',
    'cross-origin-opener-policy': 'same-origin',
    'referrer-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
  });
  return page.replace('{{nonce}}', nonce);
}

@Injectable()
export class ConsolePages implements OnModuleInit {
  constructor(
    private readonly host: HttpAdapterHost,
    private readonly config: Config,
  ) {}

  onModuleInit(): void {
    const fastify = fastifyOf(this.host);
    if (!fastify || this.config.role === 'worker') return;
    fastify.get('/', sendPage);
    // A browser gets the console at any address, and a program that mistypes a path gets a problem.
    fastify.get('/*', (request, reply) => {
      if (wantsPage(request) && !/^\/v1\b/.test(request.url)) return sendPage(request, reply);
      reply.callNotFound();
      return reply;
    });
    // Each file's name holds a hash of its contents.
    void fastify.register(fastifyStatic, {
      root: join(BUILD, 'assets'),
      prefix: '/assets/',
      decorateReply: false,
      preCompressed: true,
      immutable: true,
      maxAge: '1y',
    });
  }
}
