/** After this long waiting for an item, a batch leaves out the commands that need it. */
const ITEM_WAIT = '80ms';

/** No other batch can hold a row under a locked item, so whoever does is not about to commit. */
const ROW_WAIT = '40ms';

/** A process that stops in mid-batch loses its locks after this long. */
export const FROZEN_AFTER_MS = 6_000;

export const ENGINE_APPLICATION = 'stockhold-engine';

// All local, so that nothing leaks through a pooler. The planner is left only index lookups, since a
// plan is kept for the connection's life and may have been made while a table was empty.
const PLANNER = `
  set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true),
  set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
  set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true),
  set_config('max_parallel_workers_per_gather', '0', true),
  set_config('idle_in_transaction_session_timeout', '${FROZEN_AFTER_MS}', true)`;

export const BEGIN_WRITE = 'BEGIN ISOLATION LEVEL READ COMMITTED';
export const BEGIN_READ = 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY';

export const READ_SETTINGS = `SELECT ${PLANNER}`;
export const WRITE_SETTINGS = `${READ_SETTINGS}, set_config('lock_timeout', '${ITEM_WAIT}', true),
  CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END`;

export const LOCK_TIMEOUT = '55P03';
export const isLockTimeout = (error: unknown): boolean => (error as { code?: string }).code === LOCK_TIMEOUT;

export const IMPATIENT_LOCKS = `set_config('lock_timeout', '${ROW_WAIT}', true)`;

/** The write may wait out a frozen process that holds the event counter. */
export const PATIENT_LOCKS = `set_config('lock_timeout', '${FROZEN_AFTER_MS * 2}', true)`;
