import { globSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { jest } from '@jest/globals';
import * as fc from 'fast-check';
import pg from 'pg';
import { plans, scriptOf } from '../model/generator.js';
import { startPlayer } from '../model/player.js';
import { ok } from '../support/api.js';

/** The statements that the engine really prepares while the model's scripts, and what they leave out, are played. */
export async function sentStatements(): Promise<string[]> {
  const parse = jest.spyOn(pg.Connection.prototype, 'parse');
  const player = await startPlayer();
  try {
    for (const plan of await fc.sample(plans, { seed: 1, numRuns: 3 }))
      await player.playBothWays(scriptOf(plan));
    const { api } = player.service;
    const { sku } = await ok(api.post('/v1/items', { gtin: '4006381333931', backorderLimit: 1 }));
    await ok(api.act(await api.paid({ [sku]: 1 }, { reference: 'keyed' }), 'release'));
    await ok(api.post(`/v1/items/${sku}/rename`, { to: 'RENAMED' }));
    await api.item('MERGED', { tracking: 'lot' });
    await api.receive(...['X', 'Y'].map((lot) => ({ sku: 'MERGED', lot, expiresOn: null, delta: 1 })));
    await ok(api.post('/v1/items/MERGED/lots/X/rename', { to: 'Y', merge: true }));
    await api.item('PACKED', { tracking: 'serial' });
    await api.receive({ sku: 'PACKED', lot: 'S1', batch: 'B1', expiresOn: null, delta: 1 });
    await ok(api.patch('/v1/items/PACKED/batches/B1', { status: 'recalled' }));
    // Only the engine names its statements.
    return parse.mock.calls.flatMap(([{ name, text }]) => (name ? text : []));
  } finally {
    parse.mockRestore();
    await player.stop();
  }
}

/** The fixed statements that the store exports, which covers those that only a rare turn of events sends. */
export async function exportedStatements(): Promise<string[]> {
  const textsIn = (value, depth: number): string[] => {
    if (typeof value !== 'object' || value === null || depth === 0) return [];
    return value.text && value.decode
      ? [value.text]
      : Object.values(value).flatMap((it) => textsIn(it, depth - 1));
  };
  const files = globSync(fileURLToPath(new URL('../../src/{engine,store}/**/*.ts', import.meta.url)));
  const texts = [];
  for (const file of files) texts.push(...textsIn(await import(file), 4));
  return texts;
}
