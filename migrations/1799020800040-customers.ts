import type { MigrationInterface, QueryRunner } from 'typeorm';

// Null unless the reservation has a customer, so that no other cart pays for the index.
const SCHEMA = `
ALTER TABLE stockhold.reservations ADD bought_at timestamptz;
CREATE INDEX reservations_bought ON stockhold.reservations (customer, bought_at) WHERE bought_at IS NOT NULL`;

export class Customers1799020800040 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE stockhold.reservations DROP bought_at');
  }
}
