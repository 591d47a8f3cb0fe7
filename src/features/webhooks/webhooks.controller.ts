import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { IdParams, PageQuery } from '../../platform/http/page.js';
import { type Caller, Route, CurrentCaller } from '../../platform/http/route.js';
import {
  NewWebhookDto,
  SecretRotationDto,
  WebhookChangesDto,
  WebhookDto,
  WebhookWithSecretDto,
} from './webhooks.dto.js';
import { WebhooksService } from './webhooks.service.js';

@Controller('v1/webhooks')
export class WebhooksController {
  constructor(private readonly webhooks: WebhooksService) {}

  @Post()
  @Route({
    id: 'createWebhook',
    summary: 'Send events to a URL from now on',
    scopes: ['admin'],
    body: NewWebhookDto,
    status: 201,
    returns: WebhookWithSecretDto,
  })
  create(@Body() body: NewWebhookDto, @CurrentCaller() caller: Caller) {
    return this.webhooks.create(body, caller);
  }

  @Get()
  @Route({
    id: 'listWebhooks',
    summary: 'List webhooks, with their backlogs',
    scopes: ['admin'],
    query: PageQuery,
    returns: { page: WebhookDto },
  })
  list(@Query() query: PageQuery) {
    return this.webhooks.list(query);
  }

  @Get(':id')
  @Route({
    id: 'getWebhook',
    summary: 'Read a webhook',
    scopes: ['admin'],
    params: IdParams,
    returns: WebhookDto,
  })
  get(@Param('id') id: string) {
    return this.webhooks.get(id);
  }

  @Patch(':id')
  @Route({
    id: 'updateWebhook',
    summary: 'Edit, pause or resume a webhook',
    scopes: ['admin'],
    params: IdParams,
    body: WebhookChangesDto,
    returns: WebhookDto,
  })
  edit(@Param('id') id: string, @Body() body: WebhookChangesDto, @CurrentCaller() caller: Caller) {
    return this.webhooks.edit(id, body, caller);
  }

  @Post(':id/rotate-secret')
  @Route({
    id: 'rotateWebhookSecret',
    summary: 'Make a new signing secret',
    scopes: ['admin'],
    params: IdParams,
    body: SecretRotationDto,
    returns: WebhookWithSecretDto,
  })
  rotateSecret(@Param('id') id: string, @Body() body: SecretRotationDto, @CurrentCaller() caller: Caller) {
    return this.webhooks.rotateSecret(id, body, caller);
  }

  @Delete(':id')
  @Route({
    id: 'deleteWebhook',
    summary: 'Delete a webhook and its deliveries',
    scopes: ['admin'],
    params: IdParams,
    status: 204,
  })
  delete(@Param('id') id: string, @CurrentCaller() caller: Caller) {
    return this.webhooks.delete(id, caller);
  }
}
