import { Injectable } from '@nestjs/common';
import { Gauge, Registry } from 'prom-client';
import { Replication } from '../../platform/database/replication.js';
import { Standbys } from '../../platform/database/standbys.js';
import { within } from '../../platform/time.js';

const ANSWER_MS = 2_000;

@Injectable()
export class ReplicationMetrics {
  constructor(
    private readonly replication: Replication,
    private readonly standbys: Standbys,
  ) {}

  /** From a new registry each time, so that a figure which could not be read is absent and not stale. */
  async read(): Promise<string> {
    const registry = new Registry();
    const gauge = (name: string, help: string, labelNames: string[] = []) =>
      new Gauge({ name, help, labelNames, registers: [registry] });

    const unsafe = await within(
      ANSWER_MS,
      this.replication.risk().then(Boolean, () => undefined),
    );
    if (unsafe !== undefined) {
      gauge('stockhold_replication_unsafe', 'Whether a failover could lose an acknowledged order.').set(
        Number(unsafe),
      );
    }
    const usable = gauge('stockhold_standby_usable', 'Whether a standby is serving reads.', ['server']);
    for (const standby of this.standbys.all)
      usable.set({ server: standby.name }, Number(this.standbys.isUsable(standby)));
    return registry.metrics();
  }
}
