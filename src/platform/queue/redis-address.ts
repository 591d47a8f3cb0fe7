import { isIP } from 'node:net';
import { unescape } from 'node:querystring';
import type { RedisOptions } from 'ioredis';

type Options = Omit<RedisOptions, 'replyMapping'>;

const SENTINEL_URL =
  /^redis(s?)\+sentinel:\/\/(?:([^:/?]*):([^/?]*)@)?([^/?]+)\/([^/?]+)(?:\/(\d+))?(?:\?(.*))?$/s;
const SENTINEL_PORT = 26379;

const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, '');

/** ioredis's two arguments for a URL. */
export function redisAddress(url: string): { url: string; options: Options } {
  if (/^\w+\+sentinel:/.test(url)) return { url: 'redis://', options: sentinelOptions(url) };
  const host = hostOf(urlOf(url));
  // ioredis sends no server name unless it is told to, and some hosts route by it.
  return { url, options: url.startsWith('rediss:') && !isIP(host) ? { tls: { servername: host } } : {} };
}

/** `new URL` would put the text, with its password, in the error. */
function urlOf(text: string): URL {
  const url = URL.parse(text);
  if (!url) throw new Error('The Redis URL has a host or port that is not valid.');
  return url;
}

function sentinelOptions(url: string): Options {
  const [, secure, username = '', password = '', hosts, name = '', db = 0, query] =
    SENTINEL_URL.exec(url) ?? [];
  if (!hosts) throw new Error('A Sentinel URL must be redis+sentinel://host:port,host:port/master-name.');
  const parameters = new URLSearchParams(query);
  return {
    sentinels: hosts
      .split(',')
      .map((text) => urlOf(`redis://${text}`))
      .map((it) => ({ host: hostOf(it), port: Number(it.port) || SENTINEL_PORT })),
    name: unescape(name),
    db: Number(db),
    username: unescape(username),
    password: unescape(password),
    sentinelUsername: parameters.get('sentinelUsername') ?? undefined,
    sentinelPassword: parameters.get('sentinelPassword') ?? undefined,
    // So that neither a master nor a Sentinel that vanished without closing its connections is waited for.
    failoverDetector: true,
    sentinelCommandTimeout: 2_000,
    ...(secure && { tls: {}, sentinelTLS: {}, enableTLSForSentinelMode: true }),
  };
}
