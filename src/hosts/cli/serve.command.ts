import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { type Config, configFromEnvironment, ROLES } from '../../platform/config.js';
import { serve, stopRequested } from '../server/serve.js';

const START_GRACE_MS = 5_000;

export function registerServeCommand(program: Command): void {
  program
    .command('serve')
    .description('run the service')
    .addOption(
      new Option('--role <role>', 'the API, the background jobs, or both').choices(ROLES).default('all'),
    )
    .action(async ({ role }: Pick<Config, 'role'>) => {
      const config = configFromEnvironment({ role });
      if (role !== 'all' && !config.databaseUrl) {
        throw new Error(`The ${role} role needs DATABASE_URL, so that all processes share one database.`);
      }
      const stop = stopRequested();
      let started = false;
      // A start may be a long migration, which is all or nothing, or a wait for one.
      void stop.then(async () => {
        await sleep(START_GRACE_MS, undefined, { ref: false });
        if (started) return;
        console.error('stockhold: stopped before it had started.');
        process.exit(1);
      });
      await serve(config, async (app, url) => {
        started = true;
        const { KeysService } = await import('../../features/auth/keys.service.js');
        const secret = role === 'worker' || config.adminKey ? null : await app.get(KeysService).createFirst();
        if (secret) console.log(`Admin key (shown only now): ${secret}`);
        console.log(`Stockhold${role === 'all' ? '' : ` ${role}`} is listening on ${url}`);
        await stop;
      });
    });
}
