import type { Task } from './task.js';
import { BATCH_TASKS, BATCH_WEIGHT, LARGE } from './weight.js';

/** Up to this a command is an everyday one. It does not wait for its own client's heavier ones. */
const LIGHT = 20;

const isLarge = ({ weight, command }: Task): boolean => weight > LARGE || command.alone === true;

/** The first tasks that make a batch, and at least one. */
export function firstBatch(tasks: readonly Task[]): Task[] {
  let [count, weight] = [0, 0];
  for (const task of tasks) {
    weight += task.weight;
    if (count > 0 && (count === BATCH_TASKS || weight > BATCH_WEIGHT || task.command.alone)) break;
    count += 1;
    if (task.command.alone) break;
  }
  return tasks.slice(0, count);
}

/**
 * Chooses who goes next when not all can. A large command is followed by small ones, and they by a large one.
 * Of either kind each client gets the same weight in a batch, and whoever was served longest ago goes first.
 */
export class Turns {
  private smallOnesNext = true;
  private turn = 0;
  /** A number for each client that has had to wait. Clients are few, since an admin makes them. */
  private readonly lastTurns = { small: new Map<string, number>(), large: new Map<string, number>() };

  /** In order of arrival. */
  next(waiting: readonly Task[]): Task[] {
    const first = firstBatch(waiting);
    const batch = first.length === waiting.length ? first : this.choose(waiting);
    this.smallOnesNext = batch.some(isLarge) || batch === first;
    return batch;
  }

  private choose(waiting: readonly Task[]): Task[] {
    const { small, large } = Object.groupBy(waiting, (task) => (isLarge(task) ? 'large' : 'small'));
    const kind = small && (this.smallOnesNext || !large) ? 'small' : 'large';
    const tasks = kind === 'small' ? small! : large!;
    const lastTurns = this.lastTurns[kind];

    const weightAhead = { light: new Map<string, number>(), heavy: new Map<string, number>() };
    const ranked = tasks.map((task) => {
      const { client } = task.sender;
      const ofItsSize = task.weight > LIGHT ? weightAhead.heavy : weightAhead.light;
      const ahead = ofItsSize.get(client) ?? 0;
      ofItsSize.set(client, ahead + task.weight);
      return { task, ahead, lastTurn: lastTurns.get(client) ?? 0 };
    });
    ranked.sort((a, b) => a.ahead - b.ahead || a.lastTurn - b.lastTurn);

    const chosen = new Set(firstBatch(ranked.map((it) => it.task)));
    this.turn += 1;
    for (const { sender } of chosen) lastTurns.set(sender.client, this.turn);
    return tasks.filter((task) => chosen.has(task));
  }
}
