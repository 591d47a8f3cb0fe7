import { type DynamicModule, Module, type Provider } from '@nestjs/common';
import { Config } from './config.js';
import { Database, type Entities } from './database/database.js';
import { Replication } from './database/replication.js';
import { Reports } from './database/reports.js';
import { Standbys } from './database/standbys.js';
import { Log } from './log.js';
import { Queues } from './queue/queues.js';
import { Sweeps } from './queue/sweeps.js';

@Module({})
export class PlatformModule {
  /** `config` provides `Config`. */
  static with(config: Provider, entities: Entities): DynamicModule {
    const database = {
      provide: Database,
      inject: [Config, Log],
      useFactory: (it: Config, log: Log) => Database.open(it, (text) => log.info({}, text), entities),
    };
    return {
      module: PlatformModule,
      global: true,
      providers: [config, database, Replication, Standbys, Reports, Log, Queues, Sweeps],
      exports: [Config, Database, Replication, Standbys, Reports, Log, Queues, Sweeps],
    };
  }
}
