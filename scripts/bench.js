import { ensureBuilt } from './setup/build.js';
import { ensurePrograms, postgres } from './setup/programs.js';
import { becomeProgram } from './setup/run.js';

ensureBuilt({ withDev: true });
await ensurePrograms(postgres);
await becomeProgram('bench/main.js', process.argv.slice(2));
