import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
CREATE TABLE stockhold.imports (
  id uuid PRIMARY KEY,
  created_at timestamptz NOT NULL,
  finished_at timestamptz,
  status text NOT NULL,
  client text COLLATE "C" NOT NULL,
  mode text NOT NULL,
  skip_invalid boolean NOT NULL,
  lease_token text,
  applied integer NOT NULL DEFAULT 0,
  skipped integer NOT NULL,
  chunks integer NOT NULL,
  chunks_done integer NOT NULL DEFAULT 0,
  -- A line was refused after the file had passed its check.
  refused boolean NOT NULL DEFAULT false,
  faults integer NOT NULL DEFAULT 0,
  note_count integer NOT NULL,
  problem_count integer NOT NULL,
  -- What the check found, which never changes.
  findings json NOT NULL
);
CREATE INDEX imports_by_age ON stockhold.imports (created_at, id);
CREATE INDEX imports_unfinished ON stockhold.imports (created_at, id) WHERE finished_at IS NULL;

-- The work still to do. A chunk is deleted in the transaction that records its outcome.
CREATE TABLE stockhold.import_chunks (
  import_id uuid NOT NULL REFERENCES stockhold.imports ON DELETE CASCADE,
  number integer NOT NULL,
  lines json NOT NULL,
  PRIMARY KEY (import_id, number)
);

CREATE TABLE stockhold.import_remarks (
  import_id uuid NOT NULL,
  is_problem boolean NOT NULL,
  id bigint GENERATED ALWAYS AS IDENTITY,
  row_number integer,
  heading text,
  message text NOT NULL,
  PRIMARY KEY (import_id, is_problem, id)
);

DO $$
BEGIN
  ALTER TABLE stockhold.import_chunks ALTER lines SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;
`;

export class Imports1799020800001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE stockhold.import_remarks, stockhold.import_chunks, stockhold.imports');
  }
}
