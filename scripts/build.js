import { ensureBuilt } from './setup/build.js';

ensureBuilt();
