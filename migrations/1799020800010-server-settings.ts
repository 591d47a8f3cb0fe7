import type { MigrationInterface, QueryRunner } from 'typeorm';

// An upgraded database may have a server that has yet to start and say how long it keeps events, so for a week
// a Nest host keeps them all. The installation's row is older than this transaction only in an upgrade.
const SCHEMA = `
CREATE TABLE stockhold.server_settings (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  webhook_allow text NOT NULL,
  retention_days integer NOT NULL,
  valid_until timestamptz NOT NULL
);
INSERT INTO stockhold.server_settings (webhook_allow, retention_days, valid_until)
SELECT '', 3650, stockhold.clock() + interval '7 days' FROM stockhold.installation
WHERE xmin <> pg_current_xact_id()::xid`;

export class ServerSettings1799020800010 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE stockhold.server_settings');
  }
}
