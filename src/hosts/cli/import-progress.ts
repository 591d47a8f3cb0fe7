import type { INestApplicationContext } from '@nestjs/common';
import { Presets, SingleBar } from 'cli-progress';
import { ImportWorker } from '../../features/imports/import-worker.js';
import type { ImportDto } from '../../features/imports/imports.dto.js';
import { ImportsQueries } from '../../features/imports/imports.queries.js';

/** Applies an accepted import, with a bar on a terminal. No worker need be running, and one that is may help. */
export async function follow(app: INestApplicationContext, { id, rows }: ImportDto): Promise<ImportDto> {
  const [worker, queries] = [app.get(ImportWorker), app.get(ImportsQueries)];
  console.error(`Accepted as import ${id}. If this command is stopped, "stockhold serve" finishes it.`);
  const format = '{bar} {percentage}% | {value}/{total} rows | {eta_formatted} left';
  const bar = new SingleBar({ format }, Presets.shades_classic);
  bar.start(rows, 0);
  try {
    for (;;) {
      const { applied, skipped, finishedAt } = await queries.progress(id);
      bar.update(applied + skipped);
      if (finishedAt) return await queries.get(id);
      await worker.applyNextChunks();
    }
  } finally {
    bar.stop();
  }
}
