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

/** Named one by one, so that a mistyped API path gets a problem and not a page. */
const SECTIONS = [
  'items',
  'receive',
  'reservations',
  'picking',
  'lots',
  'ledger',
  'imports',
  'locations',
  'webhooks',
  'keys',
];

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

async function sendPage(_request: FastifyRequest, reply: FastifyReply): Promise<string> {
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
    for (const path of ['/', ...SECTIONS.flatMap((section) => [`/${section}`, `/${section}/*`])]) {
      fastify.get(path, sendPage);
    }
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
