import pg from 'pg';

const { INT8, NUMERIC, DATE } = pg.types.builtins;

// Counters stay far below 2^53. A date must stay text: as a Date it would depend on this process's time zone.
const types = new pg.TypeOverrides();
types.setTypeParser(INT8, Number);
types.setTypeParser(NUMERIC, Number);
types.setTypeParser(DATE, (text: string) => text);

export const connectionOptions = (connectionString: string, application: string): pg.PoolConfig => ({
  connectionString,
  application_name: application,
  types,
  connectionTimeoutMillis: 4_000,
  keepAlive: true,
  keepAliveInitialDelayMillis: 5_000,
});
