import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
ALTER TABLE stockhold.items ADD barcodes jsonb;

-- Every item's gtin and further barcodes, as 14 digits. Its key is what gives each to one item only.
CREATE TABLE stockhold.barcodes (
  item_id integer NOT NULL,
  quantity integer NOT NULL,
  gtin text COLLATE "C" NOT NULL
);
INSERT INTO stockhold.barcodes SELECT id, 1, lpad(gtin, 14, '0') FROM stockhold.items WHERE gtin IS NOT NULL;
ALTER TABLE stockhold.barcodes ADD PRIMARY KEY (gtin);
DROP INDEX stockhold.items_gtin;

CREATE FUNCTION stockhold.list_barcodes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'UPDATE' THEN
    DELETE FROM stockhold.barcodes WHERE gtin = ANY (lpad(OLD.gtin, 14, '0')
      || ARRAY(SELECT lpad(it ->> 'gtin', 14, '0') FROM jsonb_array_elements(OLD.barcodes) it));
  END IF;
  INSERT INTO stockhold.barcodes
  SELECT NEW.id, 1, lpad(NEW.gtin, 14, '0') WHERE NEW.gtin IS NOT NULL
  UNION ALL SELECT NEW.id, (it ->> 'quantity')::integer, lpad(it ->> 'gtin', 14, '0') FROM jsonb_array_elements(NEW.barcodes) it
  ORDER BY 3;
  RETURN NEW;
END $$;
-- Before the row: afterwards the statement may hold the event counter, and must no longer wait for anyone.
CREATE TRIGGER new_barcodes BEFORE INSERT ON stockhold.items FOR EACH ROW
  WHEN (NEW.gtin IS NOT NULL OR NEW.barcodes IS NOT NULL) EXECUTE FUNCTION stockhold.list_barcodes();
CREATE TRIGGER changed_barcodes BEFORE UPDATE ON stockhold.items FOR EACH ROW
  WHEN (NEW.gtin IS DISTINCT FROM OLD.gtin OR NEW.barcodes IS DISTINCT FROM OLD.barcodes)
  EXECUTE FUNCTION stockhold.list_barcodes();
`;

export class Catalogue1799020800041 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP FUNCTION stockhold.list_barcodes CASCADE;
      DROP TABLE stockhold.barcodes;
      ALTER TABLE stockhold.items DROP barcodes;
      CREATE UNIQUE INDEX items_gtin ON stockhold.items (lpad(gtin, 14, '0')) WHERE gtin IS NOT NULL`);
  }
}
