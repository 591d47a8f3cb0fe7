import { ImportWorker } from '../../src/features/imports/import-worker.js';
import { type Api, ok } from '../support/api.js';
import type { Service } from '../support/service.js';

export const COUNT = 'mode=set&asOf=now';

export const csv = (...rows: string[]) => rows.join('\n');

export const upload = (api: Api, file: string | Uint8Array, query = COUNT, headers = {}) =>
  api.post(`/v1/imports?${query}`, file, { 'content-type': 'text/csv', ...headers });

/** Does the worker's work, for a service that runs no jobs. */
export async function finish({ app, api }: Service, { id }: { id: string }) {
  while (await app.get(ImportWorker).applyNextChunks());
  return ok(api.get(`/v1/imports/${id}`));
}

export const imported = async (service: Service, file: string | Uint8Array, query = COUNT, headers = {}) =>
  finish(service, await ok(upload(service.api, file, query, headers)));

export const NEW = `${COUNT}&createItems=true`;

/** The query with one of a problem's choices taken. */
export const choosing = (query: string, { option, value }) =>
  `${query}&${option}=${encodeURIComponent(value)}`;

/** The problems of a file that must be refused. */
export async function refused(api: Api, file: string | Uint8Array, query = NEW) {
  const { status, body } = await upload(api, file, query);
  expect({ status, code: body.code }).toEqual({ status: 422, code: 'invalid_file' });
  return body.problems;
}
