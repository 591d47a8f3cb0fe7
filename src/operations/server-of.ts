import type { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';

/** Undefined on the command line, which loads the modules and serves nothing. */
export const serverOf = ({ httpAdapter }: Partial<HttpAdapterHost>): FastifyInstance | undefined =>
  httpAdapter?.getInstance<FastifyInstance>();
