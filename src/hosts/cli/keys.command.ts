import { type Command, Option } from 'commander';
import { NewKeyDto } from '../../features/auth/keys.dto.js';
import { KeysService } from '../../features/auth/keys.service.js';
import { IdParams } from '../../platform/http/page.js';
import { SCOPES } from '../../platform/http/route.js';
import type { Dto } from '../../platform/validation/fields.js';
import { validatorOf } from '../../platform/validation/validator.js';
import { withDatabase } from './migrate.command.js';
import { CLI, resultOf } from './with-app.js';

function checked<T extends object>(dto: Dto<T>, value: T): T {
  const refusal = validatorOf(dto)(value);
  if (refusal) throw new Error(refusal.detail);
  return value;
}

const withKeys = <T>(work: (keys: KeysService) => Promise<T>) =>
  withDatabase((database) => work(new KeysService(database)));

export function registerKeysCommand(program: Command): void {
  const command = program.command('keys').description('manage API keys');

  command
    .command('create')
    .description('make a key and print its secret, which is shown only now')
    .requiredOption('--client <name>', 'whose key it is')
    .addOption(new Option('--scope <scope>', 'what it may do').choices(SCOPES).makeOptionMandatory())
    .action(async (options: NewKeyDto) => {
      const request = checked(NewKeyDto, options);
      console.log(resultOf(await withKeys((keys) => keys.create(request, CLI))).secret);
    });

  command
    .command('list', { isDefault: true })
    .description('list the keys that work')
    .action(() =>
      withKeys(async (keys) => {
        let cursor: string | undefined;
        do {
          const page = await keys.list({ cursor, limit: 1000 });
          for (const { id, scope, hint, createdAt, client } of page.data) {
            console.log(`${id}  ${scope.padEnd(9)}  ...${hint}  ${createdAt.slice(0, 10)}  ${client}`);
          }
          cursor = page.nextCursor ?? undefined;
        } while (cursor);
      }),
    );

  command
    .command('revoke <id>')
    .description('stop a key from working')
    .action(async (id: string) => {
      checked(IdParams, { id });
      resultOf(await withKeys((keys) => keys.revoke(id, CLI)));
      console.log('Revoked. It stops working in every process within 5 s.');
    });
}
