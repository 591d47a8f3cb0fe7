import { createRequire } from 'node:module';
import type { IInventoryService, ILockingModule } from '@medusajs/framework/types';
import Fastify from 'fastify';

// Set before Medusa loads, which is why its imports are dynamic.
process.env.MEDUSA_DISABLE_TELEMETRY = 'true';
const { MedusaApp, MedusaAppMigrateUp } = await import('@medusajs/framework/modules-sdk');
const { ContainerRegistrationKeys, MedusaError, Modules, ModulesSdkUtils } =
  await import('@medusajs/framework/utils');

// Medusa queues a cart's lock queries on one connection, which pg warns about amid the results.
process.noDeprecation = true;

const LOCATION = 'main';
const ITEMS_A_CALL = 500;
/** Medusa's five seconds could fail a queued request on a busy machine. */
const LOCK_TIMEOUT_SECONDS = 30;

const { DATABASE_URL: clientUrl, POOL_SIZE = '10' } = process.env;
if (!clientUrl) throw new Error('Set DATABASE_URL to an empty PostgreSQL database.');

const { resolve } = createRequire(import.meta.url);
const database = () => ({ clientUrl, pool: { min: Number(POOL_SIZE), max: Number(POOL_SIZE) } });
const connection = ModulesSdkUtils.createPgConnection(database());
const quiet = () => undefined;
const logger = { debug: quiet, info: quiet, log: quiet, warn: console.warn, error: console.error };

/** Made afresh for each use, because Medusa writes into it. */
const configuration = () => ({
  cwd: import.meta.dirname,
  sharedResourcesConfig: { database: database() },
  injectedDependencies: {
    [ContainerRegistrationKeys.PG_CONNECTION]: connection,
    [ContainerRegistrationKeys.LOGGER]: logger,
  },
  modulesConfig: {
    // Links join one module's records to another's. None is needed, and their loader is not installed.
    [Modules.LINK]: { initialize: () => ({}) },
    [Modules.INVENTORY]: { resolve: resolve('@medusajs/inventory') },
    [Modules.LOCKING]: {
      resolve: resolve('@medusajs/locking'),
      options: {
        // On a shared pool, requests waiting for a lock take every connection and starve its holder.
        database: database(),
        providers: [{ id: 'postgres', resolve: resolve('@medusajs/locking-postgres'), is_default: true }],
      },
    },
  },
});

await MedusaAppMigrateUp(configuration());
const { modules } = await MedusaApp(configuration());
const inventory = modules[Modules.INVENTORY] as unknown as IInventoryService;
const locking = modules[Modules.LOCKING] as unknown as ILockingModule;

/** A shop knows its items' ids, so Medusa is not charged for looking them up. */
const itemId = (sku: string) => `iitem_${sku}`;

const app = Fastify();

app.post<{ Body: { lines: { sku: string; delta: number }[] } }>('/stock', async ({ body }, reply) => {
  for (let at = 0; at < body.lines.length; at += ITEMS_A_CALL) {
    const lines = body.lines.slice(at, at + ITEMS_A_CALL);
    await inventory.createInventoryItems(lines.map(({ sku }) => ({ id: itemId(sku), sku })));
    await inventory.createInventoryLevels(
      lines.map(({ sku, delta }) => ({
        inventory_item_id: itemId(sku),
        location_id: LOCATION,
        stocked_quantity: delta,
      })),
    );
  }
  // Otherwise the first timed runs are planned for empty tables.
  await connection.raw('ANALYZE inventory_item, inventory_level');
  return reply.code(201).send({ items: body.lines.length });
});

app.post<{ Body: { reference: string; lines: { sku: string; quantity: number }[] } }>(
  '/v1/reservations',
  async ({ body: { reference, lines } }, reply) => {
    // Medusa checks each line alone, so two lines of one item could together take more than there is.
    const quantities = new Map<string, number>();
    for (const { sku, quantity } of lines) {
      quantities.set(itemId(sku), (quantities.get(itemId(sku)) ?? 0) + quantity);
    }
    const wanted = [...quantities].map(([inventory_item_id, quantity]) => ({
      inventory_item_id,
      location_id: LOCATION,
      quantity,
      external_id: reference,
    }));
    // Locks are taken in the order given, so sorting keeps overlapping carts from deadlocking.
    const keys = [...quantities.keys()].sort();
    try {
      const items = await locking.execute(keys, () => inventory.createReservationItems(wanted), {
        timeout: LOCK_TIMEOUT_SECONDS,
      });
      return reply.code(201).send({ reference, items });
    } catch (error) {
      if (!MedusaError.isMedusaError(error) || error.type !== MedusaError.Types.NOT_ALLOWED) throw error;
      return reply.code(409).send({ message: error.message });
    }
  },
);

console.log(`listening on ${await app.listen({ host: '127.0.0.1', port: 0 })}`);
