import { readFileSync } from 'node:fs';
import { generatedFiles } from '../../scripts/openapi/generated-files.js';
import { ok } from '../support/api.js';
import { startService } from '../support/service.js';

test("openapi.json and the client's schema match the server's routes (if not: npm run openapi)", async () => {
  const { api, stop } = await startService();
  const document = await ok(api.get('/openapi.json')).finally(stop);
  const files = await generatedFiles(document);

  expect(Object.keys(files)).toEqual(['openapi.json', 'packages/client/src/schema.ts']);
  for (const [path, text] of Object.entries(files)) {
    expect(readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')).toBe(text);
  }
});
