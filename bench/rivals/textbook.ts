import 'reflect-metadata';
import {
  Body,
  Controller,
  Get,
  Headers,
  HttpCode,
  Module,
  Param,
  Post,
  Query,
  ValidationPipe,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { Type } from 'class-transformer';
import { IsArray, IsInt, IsOptional, IsString, Min, ValidateNested } from 'class-validator';
import type { FastifyRequest } from 'fastify';
import { DataSource } from 'typeorm';
import { connectionOptions } from '../../src/platform/database/connection.js';
import * as entities from '../../src/store/entities.js';
import { TextbookService } from './textbook.service.js';

class CartLine {
  @IsString() sku!: string;
  @IsInt() @Min(1) quantity!: number;
}

class Cart {
  @IsArray() @ValidateNested({ each: true }) @Type(() => CartLine) lines!: CartLine[];
  @IsOptional() @IsString() reference?: string;
}

@Controller('v1')
class TextbookController {
  constructor(private readonly service: TextbookService) {}

  @Post('reservations')
  reserve(@Headers('idempotency-key') key: string, @Body() cart: Cart) {
    return this.service.reserve(key, cart);
  }

  @Post('reservations/:id/:action')
  @HttpCode(200)
  advance(@Headers('idempotency-key') key: string, @Param('id') id: string, @Param('action') action: string) {
    return this.service.advance(key, id, action === 'confirm' ? 'confirmed' : 'fulfilled');
  }

  @Get('availability')
  available(@Query('sku') skus: string[]) {
    return this.service.available(skus);
  }
}

const { DATABASE_URL, POOL_SIZE, STOCKHOLD_ADMIN_KEY } = process.env;
const database = await new DataSource({
  type: 'postgres',
  schema: 'stockhold',
  entities: Object.values(entities),
  extra: {
    ...connectionOptions(DATABASE_URL!, 'textbook'),
    max: Number(POOL_SIZE),
    connectionTimeoutMillis: 0,
  },
}).initialize();

@Module({
  controllers: [TextbookController],
  providers: [TextbookService, { provide: DataSource, useValue: database }],
})
class TextbookModule {}

const app = await NestFactory.create(TextbookModule, new FastifyAdapter(), { logger: ['error'] });
app.useGlobalPipes(new ValidationPipe({ whitelist: true, forbidNonWhitelisted: true, transform: true }));
app.useGlobalGuards({
  canActivate: (context) =>
    context.switchToHttp().getRequest<FastifyRequest>().headers.authorization ===
    `Bearer ${STOCKHOLD_ADMIN_KEY!}`,
});
await app.listen(0, '127.0.0.1');
console.log(`listening on ${await app.getUrl()}`);
