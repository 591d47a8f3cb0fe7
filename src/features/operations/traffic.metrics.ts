import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { RouteOptions } from 'fastify';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { fastifyOf } from '../auth/session-cookie.js';
import { Engine } from '../../engine/engine.js';
import { STATUSES } from '../problem.js';
import { DeliveryWorker } from '../webhooks/delivery-worker.js';

/** A counter whose values are kept elsewhere, as plain numbers: hashing labels for each request would slow checkout. */
function tally(name: string, help: string, labelNames: string[], read: () => [string[], number][]): Counter {
  return new Counter({
    name,
    help,
    labelNames,
    registers: [],
    collect() {
      this.reset();
      for (const [labels, count] of read()) this.labels(...labels).inc(count);
    },
  });
}

const entriesOf = (counts: Record<string, number>, ...first: string[]) =>
  Object.entries(counts).map(([label, count]): [string[], number] => [[...first, label], count]);

/** What this process has done. */
@Injectable()
export class TrafficMetrics {
  private readonly registry = new Registry();
  private readonly statusesByRoute = new Map<string, Record<number, number>>();
  /** From zero, since `increase()` cannot see the rise with which a series begins. */
  private readonly refusals = Object.fromEntries(Object.keys(STATUSES).map((code) => [code, 0]));

  constructor(host: HttpAdapterHost, engine: Engine, worker: DeliveryWorker) {
    fastifyOf(host)?.addHook('onRoute', (route) => {
      this.count(route);
    });
    this.watch(engine);
    for (const counter of [
      tally('stockhold_requests_total', 'Requests answered.', ['route', 'status'], () =>
        [...this.statusesByRoute].flatMap(([route, statuses]) => entriesOf(statuses, route)),
      ),
      tally('stockhold_refusals_total', 'Requests answered with a problem.', ['code'], () =>
        entriesOf(this.refusals),
      ),
      tally('stockhold_webhook_attempts_total', 'Webhook requests sent.', ['outcome'], () =>
        entriesOf(worker.attempts),
      ),
    ])
      this.registry.registerMetric(counter);
  }

  /** Node's own metrics run timers, so a process that nobody scrapes does without them. */
  read(): Promise<string> {
    if (!this.registry.getSingleMetric('process_cpu_seconds_total'))
      collectDefaultMetrics({ register: this.registry });
    return this.registry.metrics();
  }

  /** In `onSend`, since an `onResponse` hook makes Fastify add listeners and a timer to each request. */
  private count(route: RouteOptions): void {
    const id = route.config?.spec?.id;
    if (id === undefined) return;
    const statuses = this.statusesByRoute.get(id) ?? {};
    this.statusesByRoute.set(id, statuses);
    route.onSend = [
      ...[route.onSend ?? []].flat(),
      (_request, { statusCode, errorCode }, payload, done) => {
        statuses[statusCode] = (statuses[statusCode] ?? 0) + 1;
        if (errorCode) this.refusals[errorCode]!++;
        done(null, payload);
      },
    ];
  }

  private watch(engine: Engine): void {
    const byLane = { labelNames: ['lane'], registers: [this.registry] };
    const sizes = new Histogram({
      name: 'stockhold_batch_size',
      help: 'Commands in one transaction.',
      buckets: [1, 2, 4, 8, 16, 32, 64, 128, 256, 500],
      ...byLane,
    });
    const waits = new Histogram({
      name: 'stockhold_lock_wait_seconds',
      help: 'Time for a batch to take its locks and make its first read.',
      buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 5],
      ...byLane,
    });
    new Gauge({
      name: 'stockhold_commands_waiting',
      help: 'Commands waiting for a batch.',
      ...byLane,
      collect() {
        for (const [lane, { waiting }] of Object.entries(engine.lanes)) this.set({ lane }, waiting.length);
      },
    });
    engine.on('batch', ({ lane, outcomes, lockWaitMs }) => {
      sizes.observe({ lane }, outcomes.length);
      waits.observe({ lane }, lockWaitMs / 1000);
    });
  }
}
