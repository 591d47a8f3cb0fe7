import type { Refusal } from '../../refusal.js';
import type { Books } from '../books.js';
import type { Command } from '../command.js';
import { findIncoming, incomingView, type IncomingView, noSuchIncoming } from '../incoming.js';
import type { Incoming } from '../records.js';

/** A command on one delivery or transfer, from a client at either end of it, which answers with it. */
export function onIncoming(
  id: string,
  lines: readonly { sku: string }[],
  act: (books: Books, incoming: Incoming) => Refusal | null,
): Command<IncomingView> {
  return {
    lane: 'backoffice',
    lines: lines.map(({ sku }) => ({ sku })),
    incomingId: id,
    decide(books) {
      const incoming = findIncoming(books, id);
      if (!incoming) return noSuchIncoming(id);
      const { from, to } = incoming;
      if (!books.mayName(to) && !(from && books.mayName(from))) return books.notTheirs(to.code);
      return act(books, incoming) ?? incomingView(incoming);
    },
  };
}
