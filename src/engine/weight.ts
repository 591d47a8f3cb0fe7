import type { Books } from '../inventory/books.js';
import type { Command } from '../inventory/command.js';
import type { Reservation } from '../inventory/records.js';
import type { Stock } from '../inventory/stock.js';
import type { Unweighed } from '../store/batch/sizes.js';
import type { Task } from './task.js';

/** Bounds how long a batch keeps its locks, and the event loop. A single heavier command goes alone. */
export const BATCH_WEIGHT = 1_000;
export const BATCH_TASKS = 500;
/** A batch that proves heavier than it looked is formed again only past this, since its reading is then wasted. */
const TOLERATED_WEIGHT = 2 * BATCH_WEIGHT;
/** A heavier command is a large one. */
export const LARGE = 300;

const MAX_SHAPES = 20_000;

/** The batch is too heavy as it is. Its tasks now have their weights. */
export class Overweight extends Error {}

export function weightOf(tasks: readonly Task[]): number {
  let weight = 0;
  for (const task of tasks) weight += task.weight;
  return weight;
}

/** Throws unless the tasks may stay together, in a lane that takes none heavier than `heaviest`. */
export function requireFit(tasks: readonly Task[], heaviest: number): void {
  const weight = weightOf(tasks);
  if (tasks.length > 1 && weight > TOLERATED_WEIGHT) throw new Overweight();
  if (weight > heaviest && tasks.some((task) => task.weight > heaviest)) throw new Overweight();
}

/** The reservations that must be weighed before they are locked and read. */
export function unweighedOf(tasks: readonly Task[], heaviest: number): Unweighed | null {
  if (tasks.length === 1 && heaviest === Infinity) return null;
  const ids: string[] = [];
  for (const { command, weighed } of tasks) {
    if (command.reservationIds && !weighed) for (const id of command.reservationIds) ids.push(id);
  }
  if (ids.length === 0) return null;
  return { ids, inAll: TOLERATED_WEIGHT, each: Math.min(heaviest, TOLERATED_WEIGHT) };
}

export function noteSizes(tasks: readonly Task[], rowsOf: Map<string, number>): void {
  for (const task of tasks) {
    if (task.weighed) continue;
    for (const id of task.command.reservationIds ?? []) task.weight += (rowsOf.get(id) ?? 1) - 1;
    task.weighed = true;
  }
}

/** What a line of an item touches: a row for each plain part, and one for each serial number. */
interface Shape {
  rows: number;
  rowsPerUnit: number;
}

const PLAIN: Shape = { rows: 1, rowsPerUnit: 0 };
const SERIAL: Shape = { rows: 0, rowsPerUnit: 1 };

function shapeOf(books: Books, stock: Stock | null | undefined): Shape {
  if (stock?.item.tracking === 'serial') return SERIAL;
  if (!stock?.item.components) return PLAIN;
  const shape = { rows: 0, rowsPerUnit: 0 };
  for (const { sku, quantity } of stock.item.components) {
    if (books.stocks.get(sku)?.item.tracking === 'serial') shape.rowsPerUnit += quantity;
    else shape.rows += 1;
  }
  return shape;
}

/** A read of availability counts serial numbers without visiting them. */
const rowsOfLine = ({ rows, rowsPerUnit }: Shape, { lane }: Command<unknown>, quantity = 1): number =>
  rows + rowsPerUnit * (lane === 'read' ? 1 : quantity);

function rowsOfReservation({ claims, skus }: Reservation): number {
  let rows = 0;
  for (const claim of claims) rows += claim.allocations.length || 1;
  return Math.max(rows, skus.length);
}

/** Weighs commands by the rows that they will touch. */
export class Scales {
  /** The kits and serial-tracked items that have made a command large, so that the next is known on arrival. */
  private readonly shapes = new Map<string, Shape>();

  estimate(command: Command<unknown>): number {
    const { lines, reservationIds } = command;
    if (command.weight) return command.weight;
    let weight = reservationIds?.length ?? 0;
    if (this.shapes.size === 0) return Math.max(1, weight + lines.length);
    for (const { sku, quantity } of lines)
      weight += rowsOfLine(this.shapes.get(sku) ?? PLAIN, command, quantity);
    return Math.max(1, weight);
  }

  /** Once the items and reservations have been read, and before any lots are. */
  weigh(books: Books, task: Task): void {
    const { command } = task;
    let weight = 0;
    for (const { sku, quantity } of command.lines)
      weight += rowsOfLine(shapeOf(books, books.stocks.get(sku)), command, quantity);
    if (weight > LARGE || task.weight > LARGE) this.learn(books, command);
    if (command.reservationIds) {
      for (const id of command.reservationIds) {
        const reservation = books.reservations.get(id);
        weight += reservation ? rowsOfReservation(reservation) : 1;
      }
    }
    task.weight = Math.max(task.weight, weight);
    task.weighed = true;
  }

  private learn(books: Books, { lines }: Command<unknown>): void {
    if (this.shapes.size > MAX_SHAPES) this.shapes.clear();
    for (const { sku } of lines) {
      const shape = shapeOf(books, books.stocks.get(sku));
      if (shape === PLAIN) this.shapes.delete(sku);
      else this.shapes.set(sku, shape);
    }
  }
}
