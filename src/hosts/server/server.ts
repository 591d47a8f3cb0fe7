import 'reflect-metadata';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { ServerModule } from './server.module.js';
import { Engine } from '../../engine/engine.js';
import { Authenticator } from '../../features/auth/authenticator.js';
import type { Config } from '../../platform/config.js';
import { Database } from '../../platform/database/database.js';
import { recordServerSettings } from '../../platform/database/server-settings.js';
import { withNewKey } from './examples.js';
import { openApiOf } from './openapi.js';
import { installPipeline, newAdapter } from './pipeline.js';
import { echoRequestIds } from './request-id.js';

/** Each says where spans go. With none of them, OpenTelemetry is not even loaded. */
const TRACING = [
  'OTEL_EXPORTER_OTLP_ENDPOINT',
  'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT',
  'OTEL_TRACES_EXPORTER',
  'OTEL_CONFIG_FILE',
];

/** Migrates the database and starts the role's jobs. The server is ready to listen. */
export async function createServer(config: Config): Promise<NestFastifyApplication> {
  const options = { logger: false, bodyParser: false, abortOnError: false } as const;
  const app = await NestFactory.create<NestFastifyApplication>(
    ServerModule.with(config),
    newAdapter(),
    options,
  );
  await recordServerSettings(app.get(Database), config);
  echoRequestIds(app.getHttpServer());
  if (TRACING.some((name) => process.env[name])) {
    const { installTracing } = await import('./tracing.js');
    installTracing(app.getHttpAdapter().getInstance(), app.get(Engine));
  }
  const authenticator = app.get(Authenticator);
  const routes = installPipeline(app, (request) => authenticator.identify(request), config.role !== 'worker');
  SwaggerModule.setup('docs', app, () => openApiOf(routes) as OpenAPIObject, {
    raw: ['json'],
    jsonDocumentUrl: 'openapi.json',
    customSiteTitle: 'Stockhold API',
    swaggerOptions: { validatorUrl: null, requestInterceptor: withNewKey },
  });
  return app.init();
}
