import type { EntityManager } from 'typeorm';

/** A query's rows, a page at a time. Between pages the transaction is free for other statements. */
export async function* pagesOf<Row>(
  transaction: EntityManager,
  query: string,
  size: number,
): AsyncGenerator<Row[]> {
  await transaction.query(`DECLARE pages NO SCROLL CURSOR FOR ${query}`);
  for (;;) {
    const rows = await transaction.query<Row[]>(`FETCH ${size} FROM pages`);
    if (rows.length > 0) yield rows;
    if (rows.length < size) break;
  }
  await transaction.query('CLOSE pages');
}
