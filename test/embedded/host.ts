import { Body, ConflictException, Controller, Inject, Module, Post } from '@nestjs/common';
import { type AbstractHttpAdapter, NestFactory } from '@nestjs/core';
import pg from 'pg';
import { Column, DataSource, Entity, PrimaryColumn, type QueryRunner } from 'typeorm';
import { StockholdService } from '../../src/index.js';

// A shop with its own TypeORM connection, and a table whose name Stockhold uses too.

@Entity('reservations')
export class Order {
  @PrimaryColumn('text') id: string;
  @Column('bigint') cents: string;
}

class CreateOrders1700000000000 {
  up = (runner: QueryRunner) => runner.query('CREATE TABLE reservations (id text PRIMARY KEY, cents bigint)');
  down = (runner: QueryRunner) => runner.query('DROP TABLE reservations');
}

@Controller('orders')
class OrdersController {
  constructor(
    @Inject(StockholdService) private readonly stockhold: StockholdService,
    @Inject(DataSource) private readonly database: DataSource,
  ) {}

  @Post()
  async place(@Body() { lines }: any) {
    const hold = await this.stockhold.reserve({ lines });
    if (!hold.ok) throw new ConflictException(hold.refusal.code);
    return this.database.getRepository(Order).save({ id: hold.data.id, cents: '499' });
  }
}

export async function startHost(url: string, adapter: AbstractHttpAdapter, stockhold: any) {
  const database = await new DataSource({
    type: 'postgres',
    driver: pg,
    url,
    entities: [Order],
    migrations: [CreateOrders1700000000000],
    migrationsRun: true,
  }).initialize();

  @Module({ controllers: [OrdersController], providers: [{ provide: DataSource, useValue: database }] })
  class OrdersModule {}

  @Module({ imports: [stockhold, OrdersModule] })
  class ShopModule {}

  const app = await NestFactory.create(ShopModule, adapter, { logger: false, abortOnError: false });
  await app.listen(0, '127.0.0.1');
  return { app, database, stop: () => app.close().then(() => database.destroy()) };
}
