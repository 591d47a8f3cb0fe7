import { AsyncLocalStorage } from 'node:async_hooks';
import type { ServerResponse } from 'node:http';
import { Failure } from '../failure.js';

const HUNG_UP = new Failure('unavailable', 'The caller has hung up.');

/** Who waits for a read over HTTP. */
export class Asker {
  private controller: AbortController | undefined;

  constructor(
    readonly client: string,
    private readonly response: ServerResponse,
  ) {}

  /** Made only when it is wanted, which for most reads is never. */
  get hangUp(): AbortSignal {
    if (this.controller) return this.controller.signal;
    const controller = (this.controller = new AbortController());
    if (this.response.destroyed) controller.abort(HUNG_UP);
    else this.response.once('close', () => controller.abort(HUNG_UP));
    return controller.signal;
  }
}

/** Empty on the command line and in a Nest host. */
export const askers = new AsyncLocalStorage<Asker>();
