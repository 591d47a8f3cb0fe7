import { overHttp } from './http.js';
import { methodOf } from './methods.js';
import { type Methods, ROUTES } from './schema.js';
import type { ClientOptions } from './types.js';

export type Client = Methods;

/** A client with one method for each operation of the API, named by its OpenAPI id. */
export function createClient(options: ClientOptions): Client {
  const send = overHttp(options);
  const names = Object.keys(ROUTES) as (keyof Methods)[];
  return Object.fromEntries(names.map((name) => [name, methodOf(name, send)])) as unknown as Methods;
}
