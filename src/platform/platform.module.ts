import { type DynamicModule, Module, type ModuleMetadata, type Provider } from '@nestjs/common';
import { Config } from './config.js';
import { Database } from './database/database.js';
import { Log } from './log.js';
import { Queues } from './queue/queues.js';
import { Sweeps } from './queue/sweeps.js';

@Module({})
export class PlatformModule {
  /** `config` provides `Config`, with the help of `imports`. */
  static with(config: Provider, imports: ModuleMetadata['imports'] = []): DynamicModule {
    const database = {
      provide: Database,
      inject: [Config, Log],
      useFactory: (it: Config, log: Log) => Database.open(it, (text) => log.info({}, text)),
    };
    return {
      module: PlatformModule,
      global: true,
      imports,
      providers: [config, database, Log, Queues, Sweeps],
      exports: [Config, Database, Log, Queues, Sweeps],
    };
  }
}
