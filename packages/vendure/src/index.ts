export type { StockholdOptions } from './options.js';
export { StockholdPlugin } from './plugin.js';
