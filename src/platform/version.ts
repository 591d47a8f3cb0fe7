import { createRequire } from 'node:module';

export const VERSION = (createRequire(import.meta.url)('stockhold/package.json') as { version: string })
  .version;
