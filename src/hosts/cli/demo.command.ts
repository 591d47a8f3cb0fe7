import type { Command } from 'commander';
import { serveThrowAway } from '../demo/throw-away.js';
import { configFromEnvironment } from '../../platform/config.js';
import { stopRequested } from '../server/serve.js';

export function registerDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('run a throw-away pharmacy with live orders')
    .action(async () => {
      const { port, host } = configFromEnvironment({}, { PORT: process.env.PORT, HOST: process.env.HOST });
      const stop = stopRequested();
      const { runDemo } = await import('../demo/demo.js');
      await serveThrowAway({ port, host, logLevel: 'warn' }, (...service) => runDemo(...service, stop));
    });
}
