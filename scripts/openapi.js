import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generatedFiles } from './openapi/generated-files.js';
import { ensureBuilt } from './setup/build.js';
import { ensurePrograms, postgres } from './setup/programs.js';
import { importBuilt, root, say } from './setup/run.js';

ensureBuilt({ withDev: true });
await ensurePrograms(postgres);
const { serveThrowAway } = await importBuilt('src/hosts/demo/throw-away.js');

await serveThrowAway({ role: 'api', host: '127.0.0.1', port: 0, logLevel: 'error' }, async (url) => {
  const document = await (await fetch(`${url}/openapi.json`)).json();
  for (const [path, text] of Object.entries(await generatedFiles(document))) {
    writeFileSync(join(root, path), text);
    say(`Wrote ${path}.`);
  }
});
