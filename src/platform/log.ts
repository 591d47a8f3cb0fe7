import { Injectable } from '@nestjs/common';
import { type Logger, pino } from 'pino';
import { Config } from './config.js';

const QUIET_MS = 10_000;

/** Only these parts of an error are logged: drivers attach queries, parameters and connection settings. */
function describe(error: unknown): object | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code } = error as { code?: string };
  return { message: error.message, code, stack: error.stack, cause: describe(error.cause) };
}

/** JSON lines on standard output. */
@Injectable()
export class Log {
  private readonly logger: Logger;
  private readonly lastSaid = new Map<string, number>();

  constructor(config: Config) {
    this.logger = pino({
      level: config.logLevel,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describe },
    });
  }

  get debugging(): boolean {
    return this.logger.isLevelEnabled('debug');
  }

  info(facts: object, message: string): void {
    this.logger.info(facts, message);
  }

  warn(facts: object, message: string): void {
    this.logger.warn(facts, message);
  }

  error(facts: object, message: string): void {
    this.logger.error(facts, message);
  }

  /** For an outage, which would otherwise be logged for every attempt. */
  sparingly(message: string, err: unknown): void {
    const now = performance.now();
    if (now - (this.lastSaid.get(message) ?? -Infinity) < QUIET_MS) return;
    this.lastSaid.set(message, now);
    this.logger.warn({ err }, message);
  }
}
