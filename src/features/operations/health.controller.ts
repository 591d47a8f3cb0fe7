import { Controller, Get } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { Failure } from '../../platform/failure.js';
import { Route } from '../../platform/http/route.js';
import { within } from '../../platform/time.js';
import { OneOf } from '../../platform/validation/fields.js';

class Health {
  @OneOf(['ok']) status!: 'ok';
}

const READY_WITHIN_MS = 2_000;

@Controller()
export class HealthController {
  constructor(private readonly database: Database) {}

  @Get('healthz')
  @Route({ id: 'checkHealth', summary: 'Whether the process is running', scopes: 'public', returns: Health })
  health(): Health {
    return { status: 'ok' };
  }

  // Checkout does not need Redis, so neither does this.
  @Get('readyz')
  @Route({
    id: 'checkReady',
    summary: 'Whether PostgreSQL can be written to',
    scopes: 'public',
    returns: Health,
  })
  async ready(): Promise<Health> {
    const asked = this.database.query<[{ standby: boolean }]>('SELECT pg_is_in_recovery() AS standby');
    const rows = await within(
      READY_WITHIN_MS,
      asked.catch(() => undefined),
    );
    if (rows?.[0].standby === false) return { status: 'ok' };
    throw new Failure(
      'unavailable',
      rows ? 'PostgreSQL is a read-only standby.' : 'PostgreSQL does not answer.',
    );
  }
}
