import type { MigrationInterface } from 'typeorm';

export class Imports1799020800001 implements MigrationInterface {
  async up(): Promise<void> {}
  async down(): Promise<void> {}
}
