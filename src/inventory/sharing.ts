/** Units that only some may have. */
export class Pool {
  readonly given = new Map<Taker, number>();

  constructor(public left: number) {}
}

/** Shares out pools so that nobody goes without while someone served earlier could have had other units. */
export class Taker {
  /** Nothing is ever given back, so one that has gone without need not look again. */
  private exhausted = false;

  constructor(private readonly pools: Pool[]) {}

  /** Returns how many of `units` it could not get. */
  take(units: number): number {
    let left = units;
    while (left > 0 && !this.exhausted) {
      const found = this.find(left, new Set());
      this.exhausted = found === 0;
      left -= found;
    }
    return left;
  }

  /** Takes some of `units` from one pool, if need be by sending another taker to a different one. */
  private find(units: number, tried: Set<Pool>): number {
    const spare = this.pools.find((pool) => pool.left > 0);
    if (spare) {
      const found = Math.min(units, spare.left);
      spare.left -= found;
      return this.add(spare, found);
    }
    for (const pool of this.pools) {
      if (tried.has(pool)) continue;
      tried.add(pool);
      for (const [other, has] of pool.given) {
        const found = other === this || has === 0 ? 0 : other.find(Math.min(units, has), tried);
        if (found === 0) continue;
        other.add(pool, -found);
        return this.add(pool, found);
      }
    }
    return 0;
  }

  private add(pool: Pool, units: number): number {
    pool.given.set(this, (pool.given.get(this) ?? 0) + units);
    return units;
  }
}
