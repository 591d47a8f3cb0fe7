import { type Api, ok } from '../support/api.js';

/** Watches a service through its API alone, from the moment that it is made. */
export class Observer {
  /** Oldest first, as of the last `readLedger`. */
  readonly ledger = [];

  private constructor(
    private readonly api: Api,
    private cursor: string,
  ) {}

  static async of(api: Api) {
    return new Observer(api, (await ok(api.get('/v1/events?cursor=now'))).nextCursor);
  }

  async *list(name: string, limit = 1000, filter = '') {
    for (let cursor = ''; cursor !== null;) {
      const page = await ok(this.api.get(`/v1/${name}?limit=${limit}&cursor=${cursor}${filter}`));
      yield* page.data;
      cursor = page.nextCursor;
    }
  }

  lots = () => Array.fromAsync(this.list('lots'));

  /** Oldest first. */
  incoming = async () => (await Array.fromAsync(this.list('incoming'))).reverse();

  /** After a rename, since the ledger shows today's names. */
  forgetLedger = () => this.ledger.splice(0);

  async newEvents() {
    const events = [];
    for (let more = true; more;) {
      const page = await ok(this.api.get(`/v1/events?limit=1000&cursor=${this.cursor}`));
      events.push(...page.data);
      [this.cursor, more] = [page.nextCursor, page.hasMore];
    }
    return events;
  }

  /** Returns the movements that are new. */
  async readLedger() {
    const found = [];
    for await (const movement of this.list('movements', 50)) {
      if (movement.id === this.ledger.at(-1)?.id) break;
      found.unshift(movement);
    }
    this.ledger.push(...found);
    return found;
  }

  /** In the form of the model's `stored`. Balances are added up from the ledger; the audit ties the two. */
  async stored() {
    const [items, lots] = await Promise.all([
      Array.fromAsync(this.list('items', 1000, '&status=all')),
      this.lots(),
      this.readLedger(),
    ]);
    const places = Map.groupBy(this.ledger, (it) => [it.sku, it.location, it.lot].join());
    const balances = [...places].flatMap(([place, movements]) => {
      const sum = (field: string) => movements.reduce((units, it) => units + it[field], 0);
      const counters = ['delta', 'heldDelta', 'committedDelta'].map(sum);
      return counters.some(Boolean) ? [place, ...counters].join() : [];
    });
    return [
      ...items.map((item) => item.sku),
      ...lots.map((lot) => [lot.sku, lot.lot, lot.status, lot.expiresOn].join()),
      ...balances,
    ].sort();
  }
}
