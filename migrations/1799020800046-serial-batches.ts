import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
CREATE TABLE stockhold.serial_batches (
  item_id integer NOT NULL,
  look_alike_key text COLLATE "C" NOT NULL,
  code text COLLATE "C" NOT NULL,
  status text NOT NULL,
  note text,
  PRIMARY KEY (item_id, look_alike_key, code)
);

-- A serial number's status is the stricter of this one and its batch's, so that no reader need know of batches.
ALTER TABLE stockhold.lots ADD own_status text;
CREATE INDEX lots_by_batch ON stockhold.lots (batch, (item_id + 0)) WHERE batch IS NOT NULL`;

export class SerialBatches1799020800046 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore the backup that was made before the upgrade.'));
  }
}
