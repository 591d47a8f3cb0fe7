/** A shorter body is parsed and checked in well under a millisecond. */
export const LARGE_BODY_BYTES = 32 * 1024;
/** Of one client's bodies, as they wait. */
const MAX_WAITING_BYTES = 32 * 1024 * 1024;

/** Leaves three quarters of the event loop's time to others. */
const REST = 3;

interface Waiting {
  bodies: { bytes: number; parse: () => void }[];
  bytes: number;
}

/**
 * Parsing and checking a large body holds the event loop for milliseconds, even when it is then refused. So clients
 * take turns, a body at a time, and rest after each.
 */
export class LargeBodies {
  /** In the order of their turns. */
  private readonly clients = new Map<string, Waiting>();
  private busy = false;

  /** False when the client has too much waiting already. */
  admit(client: string, bytes: number, parse: () => void): boolean {
    const waiting = this.clients.getOrInsert(client, { bodies: [], bytes: 0 });
    if (waiting.bytes >= MAX_WAITING_BYTES) return false;
    waiting.bodies.push({ bytes, parse });
    waiting.bytes += bytes;
    if (!this.busy) setImmediate(this.turn);
    this.busy = true;
    return true;
  }

  private readonly turn = (): void => {
    const [next] = this.clients;
    if (!next) {
      this.busy = false;
      return;
    }
    const [client, waiting] = next;
    const { bytes, parse } = waiting.bodies.shift()!;
    waiting.bytes -= bytes;
    this.clients.delete(client);
    if (waiting.bodies.length > 0) this.clients.set(client, waiting);

    const started = performance.now();
    parse();
    setTimeout(this.turn, (performance.now() - started) * REST);
  };
}
