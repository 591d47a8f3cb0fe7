import type { Refusal } from '../inventory/refusal.js';

/** A success, kept as the JSON that is stored for replays and sent, so that it is serialised once. */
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
