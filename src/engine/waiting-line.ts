import { Failure } from '../platform/failure.js';
import type { Task } from './task.js';
import { Turns } from './turns.js';

/** A few batches' worth. A longer line would only make everyone wait longer. */
const MAX_TASKS = 2_000;
/** Bounds the memory of what waits, so it counts the lines sent and not the rows behind them. */
const MAX_LINES = 50_000;
const CROWDED = 0.9;

interface Share {
  tasks: number;
  lines: number;
}

/** A bounded line of tasks, in which clients take turns. */
export class WaitingLine {
  /** In order of arrival. */
  private tasks: Task[] = [];
  private lines = 0;
  private readonly shares = new Map<string, Share>();
  private readonly turns = new Turns();

  get length(): number {
    return this.tasks.length;
  }

  isFullFor(client: string): boolean {
    return this.isOver(client, 1);
  }

  isCrowdedFor(client: string): boolean {
    return this.isOver(client, CROWDED);
  }

  hasAnyFrom(before: number): boolean {
    return this.tasks.some((task) => task.queuedAt < before);
  }

  /** Adds the task, or fails it at once when its client has no room. */
  admit(task: Task): void {
    if (this.isFullFor(task.sender.client)) {
      task.reject(OVERLOADED);
      return;
    }
    this.tasks.push(task);
    this.count(task, 1);
  }

  /** Tasks that were already admitted keep their place at the front. */
  putBack(tasks: Task[]): void {
    this.tasks = [...tasks, ...this.tasks];
    for (const task of tasks) this.count(task, 1);
  }

  /** The next batch. */
  take(): Task[] {
    const batch = this.turns.next(this.tasks);
    if (batch.length < this.tasks.length) {
      const taken = new Set(batch);
      return this.remove((task) => taken.has(task));
    }
    [this.tasks, this.lines] = [[], 0];
    this.shares.clear();
    return batch;
  }

  remove(matches: (task: Task) => boolean): Task[] {
    const [removed, kept]: [Task[], Task[]] = [[], []];
    for (const task of this.tasks) (matches(task) ? removed : kept).push(task);
    this.tasks = kept;
    for (const task of removed) this.count(task, -1);
    return removed;
  }

  /**
   * A full line still admits a client that has less than an equal share, so a flood shuts out only its sender.
   * The line can then pass its limits, by less with each further client.
   */
  private isOver(client: string, level: number): boolean {
    const [tasks, lines] = [MAX_TASKS * level, MAX_LINES * level];
    if (this.tasks.length < tasks && this.lines < lines) return false;
    const share = this.shares.get(client);
    const clients = this.shares.size;
    return share !== undefined && (share.tasks * clients >= tasks || share.lines * clients >= lines);
  }

  private count({ sender: { client }, command }: Task, sign: 1 | -1): void {
    const share = this.shares.getOrInsertComputed(client, noShare);
    share.tasks += sign;
    share.lines += sign * command.lines.length;
    this.lines += sign * command.lines.length;
    if (share.tasks === 0) this.shares.delete(client);
  }
}

const noShare = (): Share => ({ tasks: 0, lines: 0 });

/** One instance: making an error is too dear for the moment when thousands are needed. */
export const OVERLOADED = new Failure('overloaded', 'Too many requests are waiting; nothing was done.');
