import { hash } from 'node:crypto';

/** The same seed gives the same choices. */
export class Random {
  private drawn = 0;

  constructor(private readonly seed: string) {}

  /** From `min` to `max`, both included. */
  int(min: number, max: number) {
    return min + (hash('sha1', `${this.seed} ${this.drawn++}`, 'buffer').readUInt32BE() % (max - min + 1));
  }

  percent = (chance: number) => this.int(1, 100) <= chance;

  pick = <T>(values: readonly T[]) => values[this.int(0, values.length - 1)];

  shuffled<T>(values: readonly T[]) {
    const left = [...values];
    return values.map(() => left.splice(this.int(0, left.length - 1), 1)[0]);
  }
}
