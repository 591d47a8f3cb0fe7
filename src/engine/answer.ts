import type { Refusal } from '../refusal.js';

/** A success, kept as the JSON that is stored for replays and sent, so that it is serialised once. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it carries the type of the JSON
export class Answer<Result> {
  constructor(
    readonly json: string,
    readonly created = false,
    readonly replayed = false,
  ) {}

  get result(): Result {
    return JSON.parse(this.json) as Result;
  }
}

export type Outcome<Result> = Answer<Result> | Refusal;
