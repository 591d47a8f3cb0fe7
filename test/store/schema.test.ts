import * as fc from 'fast-check';
import { describe as describeEntity, ENTITIES } from '../../src/store/entities.js';
import { pack, unpack } from '../../src/store/packed-json.js';
import { startService } from '../support/service.js';

const { api, db, stop } = await startService();
afterAll(stop);

const SHORT_NAMES = { smallint: 'int2', integer: 'int4', bigint: 'int8', boolean: 'bool' };

test.each(ENTITIES.map(describeEntity))(
  'the entity of $table describes the migrated table',
  async ({ table, columns }) => {
    const stored = await db.query(
      `SELECT attname AS name, typname AS type, NOT attnotnull AS nullable
     FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = $1::regclass AND attnum > 0`,
      [table],
    );
    const described = columns.map(({ name, type, enumName, array, nullable = false }) => ({
      name,
      type: enumName ?? `${array ? '_' : ''}${SHORT_NAMES[type] ?? type}`,
      nullable,
    }));
    expect(new Set(described)).toEqual(new Set(stored));
    const labels = (name: string) =>
      db.query(`SELECT unnest(enum_range(NULL::stockhold.${name}))::text AS label`);
    for (const { enumName, enum: values } of columns.filter((column) => column.enumName))
      expect(new Set((await labels(enumName)).map((row) => row.label))).toEqual(new Set(values as string[]));
  },
);

test('packing loses nothing of any JSON, and takes more than half off a usual answer', async () => {
  await api.item('MUG', {}, 1);
  const usual = JSON.stringify(await api.hold({ MUG: 1 }));
  expect(pack(usual).length).toBeLessThan(usual.length / 2);
  await fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary-ascii' }), (value) => {
      const json = JSON.stringify([value, JSON.parse(usual), usual]);
      expect(unpack(pack(json))).toBe(json);
    }),
    { seed: 1 },
  );
});
