import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Config } from '../platform/config.js';
import { Failure } from '../platform/failure.js';
import type { Identity } from '../platform/http/route.js';
import { ADMIN, hashOf, KeysService } from './keys.service.js';

/** How long a revoked key may go on working in another process. */
const TRUST_MS = 3_000;
/** A key in use is looked up again in the background, so that no request waits for it. */
const REFRESH_MS = 1_500;

const NO_KEY = new Failure('unauthorized', 'Send an API key as "Authorization: Bearer <key>".');
const BAD_KEY = new Failure('unauthorized', 'The API key is unknown or has been revoked.');

@Injectable()
export class Authenticator {
  private readonly known = new Map<string, { identity: Identity; checkedAt: number }>();
  private readonly checking = new Map<string, Promise<Identity | Failure>>();
  private readonly adminHash: string | undefined;

  constructor(
    private readonly keys: KeysService,
    { adminKey }: Config,
  ) {
    this.adminHash = adminKey && hashOf(adminKey);
  }

  identify(request: FastifyRequest): Identity | Failure | Promise<Identity | Failure> {
    const secret = /^bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    return secret === undefined ? NO_KEY : this.bySecret(secret);
  }

  bySecret(secret: string): Identity | Failure | Promise<Identity | Failure> {
    const known = this.known.get(secret);
    const age = known ? performance.now() - known.checkedAt : Infinity;
    if (!known || age > TRUST_MS) return this.check(secret);
    if (age > REFRESH_MS && !this.checking.has(secret)) this.check(secret).catch(() => undefined);
    return known.identity;
  }

  /** So that a key revoked through this process stops here at once. */
  forget(): void {
    this.known.clear();
  }

  private check(secret: string): Promise<Identity | Failure> {
    let check = this.checking.get(secret);
    if (!check) {
      check = this.lookUp(secret).finally(() => this.checking.delete(secret));
      this.checking.set(secret, check);
    }
    return check;
  }

  private async lookUp(secret: string): Promise<Identity | Failure> {
    const checkedAt = performance.now();
    const identity = hashOf(secret) === this.adminHash ? ADMIN : await this.keys.identify(secret);
    if (identity) this.known.set(secret, { identity, checkedAt });
    else this.known.delete(secret);
    return identity ?? BAD_KEY;
  }
}
