import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Config } from '../../platform/config.js';
import { Failure } from '../../platform/failure.js';
import type { Identity } from '../../platform/http/route.js';
import { ADMIN, hashOf, KeysService } from './keys.service.js';
import { isForeignWrite, SessionCookie } from './session-cookie.js';
import { SessionsService } from './sessions.service.js';

/** How long a revoked key may go on working in another process. */
const TRUST_MS = 3_000;
/** A key in use is looked up again in the background, so that no request waits for it. */
const REFRESH_MS = 1_500;

export const NO_KEY = new Failure('unauthorized', 'Send an API key as "Authorization: Bearer <key>".');
const BAD_KEY = new Failure('unauthorized', 'The API key is unknown or has been revoked.');
const ENDED = new Failure('unauthorized', 'The session has ended. Sign in again.');
const FOREIGN = new Failure(
  'forbidden',
  "A write that relies on the cookie must come from the console's own pages.",
);

export const bearerOf = ({ headers }: FastifyRequest): string | undefined =>
  /^bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];

@Injectable()
export class Authenticator {
  private readonly known = new Map<string, { identity: Identity; checkedAt: number }>();
  private readonly checking = new Map<string, Promise<Identity | Failure>>();
  private readonly adminHash: string | undefined;

  constructor(
    private readonly keys: KeysService,
    private readonly sessions: SessionsService,
    private readonly cookie: SessionCookie,
    { adminKey }: Config,
  ) {
    this.adminHash = adminKey && hashOf(adminKey);
  }

  /** By the bearer key, or else by the console's cookie. */
  identify(request: FastifyRequest): Identity | Failure | Promise<Identity | Failure> {
    const secret = bearerOf(request);
    if (secret !== undefined) return this.bySecret(secret);
    const token = this.cookie.read(request);
    if (token === undefined) return NO_KEY;
    if (isForeignWrite(request)) return FOREIGN;
    // Tabs share the cookie, so a page says whom it takes to be signed in.
    const shown = request.headers['session-client'];
    return this.sessions.identify(token).then((identity) => {
      return identity && (shown === undefined || shown === encodeURIComponent(identity.client))
        ? identity
        : ENDED;
    });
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
