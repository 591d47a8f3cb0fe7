import { ensureBuilt } from './setup/build.js';
import { hasDevPackages } from './setup/packages.js';

// npm runs this after every install too, and `npm ci --omit=dev` leaves nothing to build with.
if (hasDevPackages() || ['pack', 'publish'].includes(process.env.npm_command)) ensureBuilt();
