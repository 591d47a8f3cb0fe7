/** About half a millisecond's work. */
const PER_TURN = 16;
/** Bounds the memory of requests that wait only to be refused. */
const MAX_WAITING = 10_000;
/** Callers asked to come back in the same second. */
const PER_SECOND = 500;
const LONGEST_WAIT_SECONDS = 5;

/**
 * Node serves every socket that is ready before it looks at any again. Refused at once, a flood would come
 * straight back, and each of PostgreSQL's answers would queue behind thousands of requests. So the excess
 * is dealt with a few at a time, in turns of the event loop that the engine has no use for.
 */
export class Shedder {
  private readonly waiting: (() => void)[] = [];
  private second = { endsAt: 0, refused: 0 };

  defer(answer: () => void): void {
    if (this.waiting.push(answer) === 1) setImmediate(this.turn);
  }

  /** The `Retry-After` of the next refusal. A large crowd is spread out, so that refusing it again costs less. */
  secondsToWait(now = performance.now()): number {
    if (now >= this.second.endsAt) this.second = { endsAt: now + 1_000, refused: 0 };
    return Math.min(LONGEST_WAIT_SECONDS, Math.ceil(++this.second.refused / PER_SECOND));
  }

  private readonly turn = (): void => {
    const answers = this.waiting.splice(0, Math.max(PER_TURN, this.waiting.length - MAX_WAITING));
    if (this.waiting.length > 0) setImmediate(this.turn);
    for (const answer of answers) answer();
  };
}
