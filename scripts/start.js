import { ensureBuilt } from './setup/build.js';
import { ensurePrograms, postgres } from './setup/programs.js';
import { becomeProgram } from './setup/run.js';

ensureBuilt();
if (!process.env.DATABASE_URL) await ensurePrograms(postgres);
await becomeProgram('src/hosts/cli/main.js', ['serve', ...process.argv.slice(2)]);
