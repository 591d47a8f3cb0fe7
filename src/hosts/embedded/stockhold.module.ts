import { type DynamicModule, Module } from '@nestjs/common';
import { CoreModule } from '../../features/core.module.js';
import { Config } from '../../platform/config.js';
import { PlatformModule } from '../../platform/platform.module.js';
import { ENTITIES } from '../../store/entities.js';
import { configFromOptions, OPTIONS, type StockholdAsyncOptions, type StockholdOptions } from './options.js';
import { ServerFollower } from './server-follower.js';
import { StockholdService } from './stockhold.service.js';

/** Import it once, in the root module; `StockholdService` can then be injected anywhere. */
@Module({ imports: [CoreModule], providers: [StockholdService, ServerFollower], exports: [StockholdService] })
export class StockholdModule {
  static forRoot(options: StockholdOptions): DynamicModule {
    return StockholdModule.forRootAsync({ useFactory: () => options });
  }

  static forRootAsync({ imports = [], inject, useFactory }: StockholdAsyncOptions): DynamicModule {
    const config = { provide: Config, inject: [OPTIONS], useFactory: configFromOptions };
    return {
      module: StockholdModule,
      global: true,
      imports: [...imports, PlatformModule.with(config, ENTITIES)],
      providers: [{ provide: OPTIONS, inject, useFactory }],
      exports: [OPTIONS],
    };
  }
}
