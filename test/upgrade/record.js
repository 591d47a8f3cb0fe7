// Writes the files in format1/ again: node test/upgrade/record.js <a built checkout of commit 95676cb>
// Use PostgreSQL 14 or 15 (POSTGRES_BIN_DIR), since older tools cannot read the dumps of later ones.
import { join, resolve } from 'node:path';
import { runnerImport } from 'vite';

if (!process.argv[2]) throw new Error('Name the directory of a built checkout of format 1.');
const { module } = await runnerImport(join(import.meta.dirname, 'recorder.ts'));
await module.record(resolve(process.argv[2], 'dist/src/cli/main.js'));
