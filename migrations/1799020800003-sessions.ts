import type { MigrationInterface } from 'typeorm';

export class Sessions1799020800003 implements MigrationInterface {
  async up(): Promise<void> {}
  async down(): Promise<void> {}
}
