import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
ALTER TABLE stockhold.webhooks RENAME courier TO worker;
ALTER TABLE stockhold.webhooks RENAME leased_until TO claimed_until;
-- Events that were pruned before it had tried them.
ALTER TABLE stockhold.webhooks ADD missed bigint NOT NULL DEFAULT 0;

-- From here to pruned_through, an event may remain for a webhook that has yet to try it.
ALTER TABLE stockhold.event_horizon ADD cleared_through bigint NOT NULL DEFAULT 0;
UPDATE stockhold.event_horizon SET cleared_through = pruned_through;

-- By default a fifth of a month's rows would be dead before their space was used again.
ALTER TABLE stockhold.deliveries SET (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_cost_delay = 1);
`;

export class WebhookBacklog1799020800012 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore a backup to go back to an earlier release.'));
  }
}
