import type { Command } from '../command.js';
import { instantOf } from '../../dates.js';
import { liveLease, refuseLeased } from '../lease.js';
import { noSuchItem } from './put-item.js';

export interface LeaseRequest {
  ttlSeconds: number;
  owner?: string;
  /** The token to use unless this renews a lease. */
  newToken: string;
}

export interface LeaseView {
  token: string;
  owner: string;
  expiresAt: string;
}

export function takeLease(sku: string, request: LeaseRequest, leaseToken?: string): Command<LeaseView> {
  return {
    lane: 'backoffice',
    lines: [{ sku }],
    decide(books) {
      const item = books.findStock(sku)?.item;
      if (!item) return noSuchItem(sku);
      const leased = refuseLeased(books, item, leaseToken);
      if (leased) return leased;
      const renewed = liveLease(item, books.now);
      const lease = {
        token: renewed?.token ?? request.newToken,
        owner: request.owner ?? renewed?.owner ?? books.client,
        expiresAt: books.now + request.ttlSeconds * 1000,
      };
      books.journal.update(item, { lease });
      return { ...lease, expiresAt: instantOf(lease.expiresAt) };
    },
  };
}

/** `force` ends the lease of someone who has walked away. */
export function endLease(sku: string, leaseToken: string | undefined, force: boolean): Command<null> {
  return {
    lane: 'backoffice',
    lines: [{ sku }],
    decide(books) {
      const item = books.findStock(sku)?.item;
      if (!item) return noSuchItem(sku);
      const leased = force ? null : refuseLeased(books, item, leaseToken);
      if (!leased && item.lease) books.journal.update(item, { lease: null });
      return leased;
    },
  };
}
