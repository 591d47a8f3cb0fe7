import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
CREATE TABLE stockhold.sessions (
  hash text COLLATE "C" PRIMARY KEY,
  -- Null for STOCKHOLD_ADMIN_KEY.
  key_id uuid REFERENCES stockhold.api_keys,
  expires_at timestamptz NOT NULL
);
CREATE INDEX sessions_by_age ON stockhold.sessions (expires_at);

-- Events counted by the minute, up to and including activity_cursor.last_id.
CREATE TABLE stockhold.activity (
  minute timestamptz PRIMARY KEY,
  held bigint NOT NULL,
  confirmed bigint NOT NULL,
  expired bigint NOT NULL
);

CREATE TABLE stockhold.activity_cursor (
  singleton boolean PRIMARY KEY DEFAULT true,
  last_id bigint NOT NULL
);
INSERT INTO stockhold.activity_cursor (last_id) VALUES (0);
`;

export class Sessions1799020800003 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE stockhold.sessions, stockhold.activity, stockhold.activity_cursor');
  }
}
