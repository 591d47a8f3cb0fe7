import 'reflect-metadata';

export * from './client/index.js';
export type { StockholdAsyncOptions, StockholdOptions } from './embedded/options.js';
export { StockholdModule } from './embedded/stockhold.module.js';
export { StockholdService } from './embedded/stockhold.service.js';
