import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import { Injectable } from '@nestjs/common';
import { isFQDN } from 'class-validator';
import ipaddr from 'ipaddr.js';
import { invalidField, type Refusal } from '../../refusal.js';
import { Config } from '../../platform/config.js';
import { within } from '../../platform/time.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const REGISTRATION_LOOKUP_MS = 3_000;

class ForbiddenAddress extends Error {
  constructor(host: string) {
    super(`${host} is not at a public address, and STOCKHOLD_WEBHOOK_ALLOW does not list it`);
  }
}

const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, '');

@Injectable()
export class Resolver {
  private readonly running = new Map<string, Promise<LookupAddress[]>>();

  /** One look-up a name at a time: each takes a thread, of which a name that hangs could take all. */
  resolve(host: string): Promise<LookupAddress[]> {
    let addresses = this.running.get(host);
    if (!addresses) {
      addresses = lookup(host, { all: true }).finally(() => this.running.delete(host));
      this.running.set(host, addresses);
    }
    return addresses;
  }
}

function allowListOf(text: string) {
  const list = { text, names: new Set<string>(), ranges: [] as (typeof GLOBAL_IPV6)[] };
  for (const entry of text.split(/[\s,]+/).filter(Boolean)) {
    const range = isIP(entry) ? `${entry}/${isIP(entry) === 4 ? 32 : 128}` : entry;
    if (ipaddr.isValidCIDR(range)) list.ranges.push(ipaddr.parseCIDR(range));
    else if (isFQDN(entry, { require_tld: false, allow_underscores: true }))
      list.names.add(domainToASCII(entry));
    else
      throw new Error(
        `STOCKHOLD_WEBHOOK_ALLOW: "${entry}" is not a host name, an address or a range such as 10.1.0.0/16.`,
      );
  }
  return list;
}

/** Keeps webhooks from reaching the network that the service runs in. */
@Injectable()
export class AddressGuard {
  private parsed: ReturnType<typeof allowListOf>;

  constructor(
    private readonly config: Config,
    private readonly resolver: Resolver,
  ) {
    this.parsed = allowListOf(config.webhookAllow);
  }

  /** In a host app, the setting follows the server's. */
  private get allowed() {
    const { webhookAllow } = this.config;
    if (this.parsed.text !== webhookAllow) this.parsed = allowListOf(webhookAllow);
    return this.parsed;
  }

  permits(text: string): boolean {
    const address = ipaddr.process(text);
    const isIn = (range: typeof GLOBAL_IPV6) => address.kind() === range[0].kind() && address.match(range);
    const isPublic = address.range() === 'unicast' && (address.kind() === 'ipv4' || isIn(GLOBAL_IPV6));
    return isPublic || this.allowed.ranges.some(isIn);
  }

  /** The addresses of a name that may be connected to. The socket uses these very ones, so no later answer can differ. */
  async addressesOf(name: string): Promise<LookupAddress[]> {
    const all = await this.resolver.resolve(name);
    const permitted = this.allowed.names.has(name) ? all : all.filter(({ address }) => this.permits(address));
    if (permitted.length === 0) throw new ForbiddenAddress(name);
    return permitted;
  }

  /** For a URL that holds an address, which a socket connects to without a look-up. */
  checkLiteral(url: URL): void {
    const host = hostOf(url);
    if (isIP(host) && !this.permits(host)) throw new ForbiddenAddress(host);
  }

  /** A name that does not resolve yet is accepted, since every connection is checked again. */
  async refusalOf(text: string): Promise<Refusal | null> {
    const url = URL.parse(text);
    if (url?.protocol !== 'https:' && url?.protocol !== 'http:')
      return invalidField('url', 'must be a whole URL that starts with https:// or http://');
    if (url.username || url.password)
      return invalidField('url', 'must not hold a user name or password; verify the signature instead');
    try {
      this.checkLiteral(url);
      if (!isIP(hostOf(url))) await within(REGISTRATION_LOOKUP_MS, this.addressesOf(url.hostname));
    } catch (error) {
      if (error instanceof ForbiddenAddress) return invalidField('url', `is refused: ${error.message}`);
    }
    return null;
  }
}
