import { randomUUID } from 'node:crypto';

const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, '0');

/**
 * Version 7 UUIDs from the database's clock, read under the items' locks, and the position in the batch.
 * So ids sort in the order in which stock was promised, whatever a process's own clock says.
 */
export class Ids {
  private readonly prefix: string;
  private position = 0;

  constructor(micros: number) {
    const ms = hex(Math.floor(micros / 1000), 12);
    this.prefix = `${ms.slice(0, 8)}-${ms.slice(8)}-7${hex(micros % 1000, 3)}-`;
  }

  readonly next = (): string => `${this.prefix}${hex(0x8000 + this.position++, 4)}${randomUUID().slice(23)}`;

  rewind(): void {
    this.position = 0;
  }
}

/** When an id was made, in epoch milliseconds. */
export const instantIn = (id: string): number => parseInt(id.slice(0, 8) + id.slice(9, 13), 16);
