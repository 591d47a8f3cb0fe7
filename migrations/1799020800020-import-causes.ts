import type { MigrationInterface, QueryRunner } from 'typeorm';

const listed = (isProblem: boolean) => `(
  SELECT coalesce(jsonb_agg(remark || jsonb_build_object(
           'count', 1, 'samples', jsonb_build_array(remark), 'choices', '[]'::jsonb, 'skippable', true) ORDER BY id), '[]')
  FROM (SELECT id, jsonb_build_object('code', code, 'row', row_number, 'column', heading, 'value', value,
                                      'message', message) AS remark
        FROM stockhold.import_remarks WHERE import_id = i.id AND is_problem = ${isProblem} ORDER BY id LIMIT 1000) first)`;

const SCHEMA = `
ALTER TABLE stockhold.import_remarks
  ADD code text NOT NULL DEFAULT 'other',
  ADD value text,
  -- The column whose count was not applied, or -1 for the whole row.
  ADD rejects integer;
CREATE INDEX import_remarks_rejected ON stockhold.import_remarks (import_id, row_number) WHERE rejects IS NOT NULL;

ALTER TABLE stockhold.imports
  ADD reference text COLLATE "C",
  ADD file_name text,
  ADD rejected integer NOT NULL DEFAULT 0,
  -- One for each cause. import_remarks has them row by row.
  ADD notes json,
  ADD problems json,
  -- The file's headings, and the columns of each of its counts.
  ADD layout json;
UPDATE stockhold.imports i SET notes = ${listed(false)}, problems = ${listed(true)}, findings = jsonb_set(
  findings::jsonb, '{columns}',
  (SELECT coalesce(jsonb_agg(it || '{"samples": []}'), '[]') FROM jsonb_array_elements(findings::jsonb->'columns') it));
ALTER TABLE stockhold.imports ALTER notes SET NOT NULL, ALTER problems SET NOT NULL;
CREATE INDEX imports_by_reference ON stockhold.imports (reference) WHERE reference IS NOT NULL;

-- These are written while the file is checked, before its import is.
ALTER TABLE stockhold.import_chunks ALTER CONSTRAINT import_chunks_import_id_fkey DEFERRABLE INITIALLY DEFERRED;

-- The file's cells, in blocks of rows. Once the import has finished, only blocks with a rejected row are kept.
CREATE TABLE stockhold.import_rows (
  import_id uuid NOT NULL REFERENCES stockhold.imports ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  first_row integer NOT NULL,
  last_row integer NOT NULL,
  cells text NOT NULL,
  PRIMARY KEY (import_id, first_row)
);

-- What each delivery was, so that it is known when it is sent again. A foreign key would be checked a million times.
CREATE TABLE stockhold.import_deliveries (
  import_id uuid NOT NULL,
  digest bigint NOT NULL,
  row_number integer NOT NULL,
  count_column integer NOT NULL
);
CREATE INDEX import_deliveries_by_import ON stockhold.import_deliveries (import_id);

DO $$
BEGIN
  ALTER TABLE stockhold.import_rows ALTER cells SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;
`;

export class ImportCauses1799020800020 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE stockhold.import_rows, stockhold.import_deliveries;
      ALTER TABLE stockhold.imports DROP reference, DROP file_name, DROP rejected, DROP notes, DROP problems, DROP layout;
      ALTER TABLE stockhold.import_remarks DROP code, DROP value, DROP rejects`);
  }
}
