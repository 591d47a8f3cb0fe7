import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '../../src/platform/time.js';
import type { Api } from '../support/api.js';

export type Kind =
  | 'reserve'
  | 'change'
  | 'confirm'
  | 'amend'
  | 'ship'
  | 'unship'
  | 'return'
  | 'release'
  | 'sell'
  | 'adjust'
  | 'recall'
  | 'send'
  | 'receive'
  | 'cancel';

export interface Request {
  kind: Kind;
  method: string;
  path: string;
  body: any;
}

/** Status 0: the connection failed. */
export interface Answer {
  status: number;
  body?: any;
  replayed?: boolean;
}

export interface Command extends Request {
  key: string;
  sentAt: number;
  /** One for each attempt. */
  answers: Answer[];
}

/** After this long without an answer a client tries again, though its first attempt may still take effect. */
const PATIENCE_MS = 1_500;

export const succeeded = ({ status }: Answer) => status >= 200 && status < 300;
export const isUnknown = ({ status }: Answer) => status === 0 || status === 503;

/** Every command that any client sent, and every answer. One reservation's commands stand in their order. */
export class History {
  readonly commands: Command[] = [];
  private readonly attempts = new Set<Promise<unknown>>();
  private abandoned = false;

  /**
   * Repeats the request under one key until its outcome is known. Resolves with the body of a success, or null.
   * A refusal is not remembered, so it is final only when no other attempt was under way.
   */
  async send(request: Request, server: () => Api, twice = false): Promise<any> {
    const command: Command = { ...request, key: randomUUID(), sentAt: Date.now(), answers: [] };
    this.commands.push(command);
    const underWay = new Set<Promise<Answer>>();
    const attempt = () => {
      const answer = this.attempt(command, server()).finally(() => underWay.delete(answer));
      underWay.add(answer);
      return answer;
    };
    if (twice) void attempt();
    while (!this.abandoned) {
      const alone = underWay.size === 0;
      const answer = await within(PATIENCE_MS, attempt());
      const refused = answer && !isUnknown(answer) && !succeeded(answer);
      if (refused) await Promise.all(underWay);
      const success = command.answers.find(succeeded);
      if (success) return success.body;
      if (refused && alone) return null;
      if (answer && !refused) await sleep(100);
    }
    return null;
  }

  async attempt(command: Command, api: Api): Promise<Answer> {
    const { method, path, body, key } = command;
    const pending = api.send(method, path, body, { 'idempotency-key': key }).then(
      ({ status, body, headers }) => ({ status, body, replayed: headers.has('idempotent-replayed') }),
      () => ({ status: 0 }),
    );
    this.attempts.add(pending);
    const answer = await pending;
    this.attempts.delete(pending);
    command.answers.push(answer);
    return answer;
  }

  async settled() {
    await Promise.all(this.attempts);
  }

  /** So that a run which has failed comes to an end. */
  abandon() {
    this.abandoned = true;
  }
}
