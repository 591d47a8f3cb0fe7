import { Failure } from '../platform/failure.js';
import type { Task } from './task.js';

/** A few batches' worth. A longer line would only make everyone wait longer. */
const MAX_TASKS = 2_000;
const MAX_WEIGHT = 50_000;
const CROWDED = 0.9;

/** A bounded first-in, first-out line of tasks. */
export class WaitingLine {
  private tasks: Task[] = [];
  private weight = 0;

  get length(): number {
    return this.tasks.length;
  }

  get full(): boolean {
    return this.tasks.length >= MAX_TASKS || this.weight >= MAX_WEIGHT;
  }

  get crowded(): boolean {
    return this.tasks.length >= MAX_TASKS * CROWDED || this.weight >= MAX_WEIGHT * CROWDED;
  }

  /** Adds the task, or fails it at once when the line is full. */
  admit(task: Task): void {
    if (this.full) {
      task.reject(OVERLOADED);
      return;
    }
    this.tasks.push(task);
    this.weight += task.weight;
  }

  /** Jobs that were already admitted keep their place at the front. */
  putBack(tasks: Task[]): void {
    this.tasks = [...tasks, ...this.tasks];
    for (const task of tasks) this.weight += task.weight;
  }

  /** The first tasks, up to the bounds, and at least one. */
  take(maxTasks: number, maxWeight: number): Task[] {
    let [count, weight] = [0, 0];
    for (const task of this.tasks) {
      if (count > 0 && (count === maxTasks || weight + task.weight > maxWeight || task.command.alone)) break;
      count += 1;
      weight += task.weight;
      if (task.command.alone) break;
    }
    this.weight -= weight;
    return this.tasks.splice(0, count);
  }

  remove(matches: (task: Task) => boolean): Task[] {
    const [removed, kept]: [Task[], Task[]] = [[], []];
    for (const task of this.tasks) (matches(task) ? removed : kept).push(task);
    this.tasks = kept;
    for (const task of removed) this.weight -= task.weight;
    return removed;
  }
}

/** One instance: making an error is too dear for the moment when thousands are needed. */
export const OVERLOADED = new Failure('overloaded', 'Too many requests are waiting; nothing was done.');
