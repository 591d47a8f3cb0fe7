import { Body, Controller, Get, Param, Post, Put, Query } from '@nestjs/common';
import { IdParams } from '../../platform/http/page.js';
import { type Caller, Route, CurrentCaller } from '../../platform/http/route.js';
import { ReservationDto } from './answers.dto.js';
import {
  AmendDto,
  CartDto,
  ConfirmDto,
  ExtendDto,
  FulfillDto,
  ReleaseDto,
  ReservationsQuery,
  ReserveDto,
  ReturnDto,
  UnfulfillDto,
} from './requests.dto.js';
import { ReservationsService } from './reservations.service.js';

const ONE = { params: IdParams, returns: ReservationDto };

/** Without lines, a repeat changes nothing. */
const withLines = ({ body }: { body: ReleaseDto }): boolean => body.lines !== undefined;

@Controller('v1/reservations')
export class ReservationsController {
  constructor(private readonly reservations: ReservationsService) {}

  @Post()
  @Route({
    id: 'reserve',
    summary: 'Hold stock for a cart: all lines or none',
    scopes: ['checkout'],
    body: ReserveDto,
    idempotencyKey: 'required',
    shedFirst: true,
    direct: true,
    status: 201,
    returns: ReservationDto,
  })
  reserve({ body, caller }: { body: ReserveDto; caller: Caller }) {
    return this.reservations.reserve(body, caller);
  }

  @Get()
  @Route({
    id: 'listReservations',
    summary: 'List reservations, newest first unless asked otherwise',
    scopes: ['read', 'checkout'],
    query: ReservationsQuery,
    returns: { page: ReservationDto },
  })
  list(@Query() query: ReservationsQuery, @CurrentCaller() caller: Caller) {
    return this.reservations.list(query, caller);
  }

  @Get(':id')
  @Route({ id: 'getReservation', summary: 'Read a reservation', scopes: ['read', 'checkout'], ...ONE })
  get(@Param('id') id: string, @CurrentCaller() caller: Caller) {
    return this.reservations.get(id, caller);
  }

  @Put(':id/lines')
  @Route({ id: 'changeLines', summary: "Replace a hold's cart", scopes: ['checkout'], body: CartDto, ...ONE })
  changeLines(@Param('id') id: string, @Body() body: CartDto, @CurrentCaller() caller: Caller) {
    return this.reservations.changeLines(id, body, caller);
  }

  @Post(':id/extend')
  @Route({ id: 'extend', summary: "Move a hold's deadline", scopes: ['checkout'], body: ExtendDto, ...ONE })
  extend(@Param('id') id: string, @Body() body: ExtendDto, @CurrentCaller() caller: Caller) {
    return this.reservations.extend(id, body, caller);
  }

  @Post(':id/confirm')
  @Route({
    id: 'confirm',
    summary: 'Record payment, even a late one',
    scopes: ['checkout'],
    body: ConfirmDto,
    ...ONE,
  })
  confirm(@Param('id') id: string, @Body() body: ConfirmDto, @CurrentCaller() caller: Caller) {
    return this.reservations.confirm(id, body, caller);
  }

  @Post(':id/amend')
  @Route({
    id: 'amend',
    summary: 'Change a paid order: all of the change or none',
    scopes: ['checkout'],
    body: AmendDto,
    direct: true,
    ...ONE,
  })
  amend({ params, body, caller }: { params: IdParams; body: AmendDto; caller: Caller }) {
    return this.reservations.amend(params.id, body, caller);
  }

  @Post(':id/release')
  @Route({
    id: 'release',
    summary: 'Free units that have not shipped',
    scopes: ['checkout', 'warehouse'],
    body: ReleaseDto,
    idempotencyKey: withLines,
    ...ONE,
  })
  release(@Param('id') id: string, @Body() body: ReleaseDto, @CurrentCaller() caller: Caller) {
    return this.reservations.release(id, body, caller);
  }

  @Post(':id/fulfill')
  @Route({
    id: 'fulfill',
    summary: 'Record a shipment',
    scopes: ['warehouse', 'shop'],
    body: FulfillDto,
    idempotencyKey: withLines,
    ...ONE,
  })
  fulfill(@Param('id') id: string, @Body() body: FulfillDto, @CurrentCaller() caller: Caller) {
    return this.reservations.fulfill(id, body, caller);
  }

  @Post(':id/unfulfill')
  @Route({
    id: 'unfulfill',
    summary: 'Undo a shipment that was recorded by mistake',
    scopes: ['warehouse', 'shop'],
    body: UnfulfillDto,
    idempotencyKey: withLines,
    ...ONE,
  })
  unfulfill(@Param('id') id: string, @Body() body: UnfulfillDto, @CurrentCaller() caller: Caller) {
    return this.reservations.unfulfill(id, body, caller);
  }

  @Post(':id/returns')
  @Route({
    id: 'returnGoods',
    summary: 'Take back shipped units',
    scopes: ['warehouse', 'shop', 'till'],
    body: ReturnDto,
    idempotencyKey: 'required',
    ...ONE,
  })
  returnGoods(@Param('id') id: string, @Body() body: ReturnDto, @CurrentCaller() caller: Caller) {
    return this.reservations.returnGoods(id, body, caller);
  }
}
