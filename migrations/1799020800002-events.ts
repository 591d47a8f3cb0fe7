import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
-- The feed starts after this id. An older event remains only while a delivery refers to it.
CREATE TABLE stockhold.event_horizon (
  singleton boolean PRIMARY KEY DEFAULT true,
  pruned_through bigint NOT NULL
);
INSERT INTO stockhold.event_horizon (pruned_through) VALUES (0);

CREATE TABLE stockhold.webhooks (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  created_at timestamptz NOT NULL DEFAULT stockhold.clock(),
  url text NOT NULL,
  description text,
  types text[],
  enabled boolean NOT NULL,
  -- Kept until retention has removed its deliveries, of which there may be millions.
  deleted boolean NOT NULL DEFAULT false,
  secret text NOT NULL,
  previous_secret text,
  previous_secret_until timestamptz,
  -- Events after this one are pending and have no row in deliveries, so an endpoint that is down costs no writes.
  cursor bigint NOT NULL,
  -- Failed attempts since the last success.
  failures bigint NOT NULL DEFAULT 0,
  failing_since timestamptz,
  last_error text,
  last_delivered_at timestamptz,
  resume_at timestamptz NOT NULL DEFAULT '-infinity',
  -- Rises when an admin asks for another try, which a round already under way must not then postpone.
  revision integer NOT NULL DEFAULT 0,
  courier uuid,
  leased_until timestamptz NOT NULL DEFAULT '-infinity'
) WITH (fillfactor = 50);

CREATE TABLE stockhold.deliveries (
  event_id bigint NOT NULL,
  webhook_id uuid NOT NULL,
  -- The start of its days of retries.
  since timestamptz NOT NULL,
  next_attempt_at timestamptz,
  last_attempt_at timestamptz,
  -- Set once it is delivered or discarded; retention counts from here.
  finished_at timestamptz,
  attempts integer NOT NULL,
  last_status integer,
  status text COLLATE "C" NOT NULL,
  last_error text,
  PRIMARY KEY (event_id, webhook_id)
);
CREATE INDEX deliveries_by_status ON stockhold.deliveries (webhook_id, status, event_id);
CREATE INDEX deliveries_due ON stockhold.deliveries (webhook_id, next_attempt_at, event_id) WHERE status = 'pending';
CREATE INDEX deliveries_finished ON stockhold.deliveries (finished_at) WHERE finished_at IS NOT NULL;
`;

export class Events1799020800002 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE stockhold.deliveries, stockhold.webhooks, stockhold.event_horizon');
  }
}
