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
/** How long a write that found the disk full counts against it, and how long a finding of room counts for it. */
const FULL_FOR_MS = 5_000;
const ROOM_FOR_MS = 1_000;

// Rows that spill to a temporary file show whether the disk has room, and leave nothing to vacuum or replicate.
const TRY_DISK = `
  SET LOCAL work_mem = '64kB'; SET LOCAL temp_tablespaces = '';
  SELECT count(*) FROM unnest(array_fill(repeat('x', 1000), '{256}'))`;

const DISK_FULL = "PostgreSQL's disk is full.";

@Controller()
export class HealthController {
  private roomFoundAt = -Infinity;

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
    const problem = await within(
      READY_WITHIN_MS,
      this.tryDatabase().then(
        () => null,
        (error: unknown) => error as NodeJS.ErrnoException,
      ),
    );
    if (performance.now() - this.database.watch.diskFullAt < FULL_FOR_MS)
      throw new Failure('unavailable', DISK_FULL);
    if (problem === null) return { status: 'ok' };
    if (problem instanceof Failure) throw problem;
    const readOnly = problem?.code === '25006';
    throw new Failure(
      'unavailable',
      readOnly ? 'PostgreSQL is a read-only standby.' : 'PostgreSQL does not answer.',
    );
  }

  /** A connection is made, and kept, only to a primary whose schema this release knows. */
  private async tryDatabase(): Promise<void> {
    await this.database.mendZones();
    if (performance.now() - this.roomFoundAt < ROOM_FOR_MS) return;
    // A limit on temporary files says nothing about the disk.
    await this.database.query(TRY_DISK).catch((error: unknown) => {
      if ((error as { code?: string }).code !== '53400') throw error;
    });
    this.roomFoundAt = performance.now();
  }
}
