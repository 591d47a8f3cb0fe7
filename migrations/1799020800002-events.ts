import type { MigrationInterface } from 'typeorm';

export class Events1799020800002 implements MigrationInterface {
  async up(): Promise<void> {}
  async down(): Promise<void> {}
}
