import { Readable } from 'node:stream';
import { Controller, Get, Param, Post, Query, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { invalidField } from '../../refusal.js';
import { IdParams, PageQuery } from '../../platform/http/page.js';
import { type Caller, Route, CurrentCaller } from '../../platform/http/route.js';
import { ImportDto, ImportProgressDto, ImportQuery, ImportRemarksQuery } from './imports.dto.js';
import { ImportsQueries } from './imports.queries.js';
import { ImportsService } from './imports.service.js';
import { ImportRowRemarkDto } from './remarks.dto.js';

@Controller('v1/imports')
export class ImportsController {
  constructor(
    private readonly imports: ImportsService,
    private readonly queries: ImportsQueries,
  ) {}

  @Post()
  @Route({
    id: 'createImport',
    summary: 'Import a CSV, TSV or XLSX file of stock or items, or check one with a dry run',
    scopes: ['warehouse'],
    query: ImportQuery,
    upload: [
      'application/octet-stream',
      'text/csv',
      'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
    ],
    idempotencyKey: ({ query }: { query: ImportQuery }) => !query.dryRun,
    leased: true,
    status: 202,
    also: [200],
    returns: ImportDto,
  })
  create(
    @Query() query: ImportQuery,
    @CurrentCaller() caller: Caller,
    @Req() { body, headers, socket }: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    if (!(body instanceof Readable) || headers['content-type']?.startsWith('multipart/')) {
      return invalidField(
        'body',
        "must be the file's own bytes, not JSON or a form (with curl: --data-binary @file)",
      );
    }
    if (query.dryRun) void reply.code(200);
    return this.imports.submit(
      { bytes: body, length: Number(headers['content-length'] ?? 0), drop: () => socket.destroy() },
      query,
      caller,
    );
  }

  @Get()
  @Route({
    id: 'listImports',
    summary: 'List imports, newest first',
    scopes: ['read'],
    query: PageQuery,
    returns: { page: ImportProgressDto },
  })
  list(@Query() query: PageQuery) {
    return this.queries.list(query);
  }

  @Get(':id')
  @Route({
    id: 'getImport',
    summary: "An import's progress",
    scopes: ['read'],
    params: IdParams,
    returns: ImportDto,
  })
  get(@Param('id') id: string) {
    return this.queries.get(id);
  }

  @Get(':id/remarks')
  @Route({
    id: 'listImportRemarks',
    summary: "An import's notes or problems, row by row",
    scopes: ['read'],
    params: IdParams,
    query: ImportRemarksQuery,
    returns: { page: ImportRowRemarkDto },
  })
  remarks(@Param('id') id: string, @Query() query: ImportRemarksQuery) {
    return this.queries.remarks(id, query);
  }

  @Get(':id/rejected.csv')
  @Route({
    id: 'exportRejectedRows',
    summary: 'The rows that an import did not apply, ready to mend and send',
    scopes: ['read'],
    params: IdParams,
    returns: 'text/csv',
  })
  async rejected(@Param('id') id: string, @Res({ passthrough: true }) reply: FastifyReply) {
    const csv = await this.queries.rejected(id);
    void reply
      .type('text/csv; charset=utf-8')
      .header('content-disposition', 'attachment; filename="rejected.csv"');
    return csv;
  }
}
