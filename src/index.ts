import 'reflect-metadata';

export * from '../packages/client/src/index.js';
export type { StockholdAsyncOptions, StockholdOptions } from './hosts/embedded/options.js';
export { StockholdModule } from './hosts/embedded/stockhold.module.js';
export { StockholdService } from './hosts/embedded/stockhold.service.js';
