import { Failure } from '../platform/failure.js';
import type { Job } from './job.js';

/** A few batches' worth. A longer line would only make everyone wait longer. */
const MAX_JOBS = 2_000;
const MAX_WEIGHT = 50_000;
const CROWDED = 0.9;

/** A bounded first-in, first-out line of jobs. */
export class WaitingLine {
  private jobs: Job[] = [];
  private weight = 0;

  get length(): number {
    return this.jobs.length;
  }

  get full(): boolean {
    return this.jobs.length >= MAX_JOBS || this.weight >= MAX_WEIGHT;
  }

  get crowded(): boolean {
    return this.jobs.length >= MAX_JOBS * CROWDED || this.weight >= MAX_WEIGHT * CROWDED;
  }

  /** Adds the job, or fails it at once when the line is full. */
  admit(job: Job): void {
    if (this.full) {
      job.reject(OVERLOADED);
      return;
    }
    this.jobs.push(job);
    this.weight += job.weight;
  }

  /** Jobs that were already admitted keep their place at the front. */
  putBack(jobs: Job[]): void {
    this.jobs = [...jobs, ...this.jobs];
    for (const job of jobs) this.weight += job.weight;
  }

  /** The first jobs, up to the bounds, and at least one. */
  take(maxJobs: number, maxWeight: number): Job[] {
    let [count, weight] = [0, 0];
    for (const job of this.jobs) {
      if (count > 0 && (count === maxJobs || weight + job.weight > maxWeight)) break;
      count += 1;
      weight += job.weight;
    }
    this.weight -= weight;
    return this.jobs.splice(0, count);
  }

  remove(matches: (job: Job) => boolean): Job[] {
    const [removed, kept]: [Job[], Job[]] = [[], []];
    for (const job of this.jobs) (matches(job) ? removed : kept).push(job);
    this.jobs = kept;
    for (const job of removed) this.weight -= job.weight;
    return removed;
  }
}

/** One instance: making an error is too dear for the moment when thousands are needed. */
export const OVERLOADED = new Failure('overloaded', 'Too many requests are waiting; nothing was done.');
