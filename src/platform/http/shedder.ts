/** About half a millisecond's work. */
const PER_TURN = 16;
/** Bounds the memory of requests that wait only to be refused. */
const MAX_WAITING = 10_000;

/**
 * Node serves every socket that is ready before it looks at any again. Refused at once, a flood would come
 * straight back, and each of PostgreSQL's answers would queue behind thousands of requests. So the excess
 * is dealt with a few at a time, in turns of the event loop that the engine has no use for.
 */
export class Shedder {
  private readonly waiting: (() => void)[] = [];

  defer(answer: () => void): void {
    if (this.waiting.push(answer) === 1) setImmediate(this.turn);
  }

  private readonly turn = (): void => {
    const answers = this.waiting.splice(0, Math.max(PER_TURN, this.waiting.length - MAX_WAITING));
    if (this.waiting.length > 0) setImmediate(this.turn);
    for (const answer of answers) answer();
  };
}
