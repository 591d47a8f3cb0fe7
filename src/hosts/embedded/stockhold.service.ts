import { Inject, Injectable } from '@nestjs/common';
import { ClientEditDto, ClientParams } from '../../features/catalogue/clients.dto.js';
import { ClientsService } from '../../features/catalogue/clients.service.js';
import { ItemEditDto, ItemRenameDto, ItemsQuery } from '../../features/catalogue/items.dto.js';
import { ItemsService } from '../../features/catalogue/items.service.js';
import { LocationEditDto, LocationParams } from '../../features/catalogue/locations.dto.js';
import { LocationsService } from '../../features/catalogue/locations.service.js';
import { ChangesQuery } from '../../features/changes/changes.dto.js';
import { ChangesService } from '../../features/changes/changes.service.js';
import { methodOf } from '../../../packages/client/src/methods.js';
import type { Methods } from '../../../packages/client/src/schema.js';
import { EventsQuery } from '../../features/events/events.dto.js';
import { FeedService } from '../../features/events/feed.service.js';
import {
  CancelIncomingDto,
  IncomingEditDto,
  IncomingQuery,
  NewIncomingDto,
  ReceiptDto,
} from '../../features/incoming/incoming.dto.js';
import { IncomingService } from '../../features/incoming/incoming.service.js';
import { IdParams, PageQuery } from '../../platform/http/page.js';
import {
  AmendDto,
  CartDto,
  CartWithTermsDto,
  ConfirmDto,
  ExtendDto,
  FulfillDto,
  ReleaseDto,
  ReservationsQuery,
  ReserveDto,
  ReturnDto,
  SkusQuery,
  UnfulfillDto,
} from '../../features/reservations/requests.dto.js';
import { ReservationsService } from '../../features/reservations/reservations.service.js';
import { SaleDto } from '../../features/sales/sales.dto.js';
import { SalesService } from '../../features/sales/sales.service.js';
import {
  BatchEditDto,
  BatchParams,
  LotEditDto,
  LotParams,
  LotRenameDto,
  LotsQuery,
  NewLotDto,
} from '../../features/stock/lots.dto.js';
import { MovementsQuery, SummaryQuery } from '../../features/stock/ledger.dto.js';
import { LedgerService } from '../../features/stock/ledger.service.js';
import { LotsService } from '../../features/stock/lots.service.js';
import { LevelsQuery } from '../../features/stock/levels.dto.js';
import { AdjustDto, StockQuery, TransferRequestDto, SkuParams } from '../../features/stock/stock.dto.js';
import { StockService } from '../../features/stock/stock.service.js';
import { type Dtos, type Handler, inProcess } from './in-process.js';
import { OPTIONS, type StockholdOptions } from './options.js';

/** The client's methods for checkout, stock, the catalogue and the feed, run in the host's process. */
@Injectable()
export class StockholdService {
  constructor(
    @Inject(OPTIONS) private readonly options: StockholdOptions,
    private readonly reservations: ReservationsService,
    private readonly sales: SalesService,
    private readonly stock: StockService,
    private readonly incoming: IncomingService,
    private readonly lots: LotsService,
    private readonly ledger: LedgerService,
    private readonly items: ItemsService,
    private readonly locations: LocationsService,
    private readonly clients: ClientsService,
    private readonly feed: FeedService,
    private readonly changes: ChangesService,
  ) {}

  readonly checkCart = this.method('checkCart', { body: CartWithTermsDto }, ({ body, caller }) =>
    this.reservations.checkCart(body, caller),
  );
  readonly checkSkus = this.method('checkSkus', { query: SkusQuery }, ({ query, caller }) =>
    this.reservations.checkSkus(query, caller),
  );
  readonly reserve = this.method('reserve', { body: ReserveDto }, ({ body, caller }) =>
    this.reservations.reserve(body, caller),
  );
  readonly getReservation = this.method('getReservation', { params: IdParams }, ({ params, caller }) =>
    this.reservations.get(params.id, caller),
  );
  readonly listReservations = this.method(
    'listReservations',
    { query: ReservationsQuery },
    ({ query, caller }) => this.reservations.list(query, caller),
  );
  readonly changeLines = this.onReservation('changeLines', CartDto);
  readonly extend = this.onReservation('extend', ExtendDto);
  readonly confirm = this.onReservation('confirm', ConfirmDto);
  readonly amend = this.onReservation('amend', AmendDto);
  readonly release = this.onReservation('release', ReleaseDto);
  readonly fulfill = this.onReservation('fulfill', FulfillDto);
  readonly unfulfill = this.onReservation('unfulfill', UnfulfillDto);
  readonly returnGoods = this.onReservation('returnGoods', ReturnDto);
  readonly sell = this.method('sell', { body: SaleDto }, ({ body, caller }) => this.sales.sell(body, caller));

  readonly getLevels = this.method('getLevels', { query: LevelsQuery }, ({ query, caller }) =>
    this.stock.levels(query, caller),
  );

  readonly getStock = this.method(
    'getStock',
    { params: SkuParams, query: StockQuery },
    ({ params, query, caller }) => this.stock.read(params.sku, query, caller),
  );
  readonly adjustStock = this.method('adjustStock', { body: AdjustDto, previews: true }, ({ body, caller }) =>
    this.stock.adjust(body, caller),
  );
  readonly transferStock = this.method(
    'transferStock',
    { body: TransferRequestDto, previews: true },
    ({ body, caller }) => this.stock.transfer(body, caller),
  );
  readonly listMovements = this.method('listMovements', { query: MovementsQuery }, ({ query }) =>
    this.ledger.list(query),
  );
  readonly listSummary = this.method('listSummary', { query: SummaryQuery }, ({ query }) =>
    this.ledger.summary(query),
  );
  readonly listLots = this.method('listLots', { query: LotsQuery }, ({ query }) => this.lots.list(query));
  readonly putLot = this.method(
    'putLot',
    { params: LotParams, body: NewLotDto },
    ({ params, body, caller }) => this.lots.put(params, body, caller),
  );
  readonly editLot = this.method(
    'editLot',
    { params: LotParams, body: LotEditDto, previews: true },
    ({ params, body, caller }) => this.lots.edit(params, body, caller),
  );
  readonly renameLot = this.method(
    'renameLot',
    { params: LotParams, body: LotRenameDto, previews: true },
    ({ params, body, caller }) => this.lots.rename(params, body, caller),
  );
  readonly getBatch = this.method('getBatch', { params: BatchParams }, ({ params, caller }) =>
    this.lots.readBatch(params, caller),
  );
  readonly editBatch = this.method(
    'editBatch',
    { params: BatchParams, body: BatchEditDto, previews: true },
    ({ params, body, caller }) => this.lots.editBatch(params, body, caller),
  );
  readonly traceBatch = this.method(
    'traceBatch',
    { params: BatchParams, query: PageQuery },
    ({ params, query }) => this.lots.trace(params, query),
  );
  readonly traceLot = this.method('traceLot', { params: LotParams, query: PageQuery }, ({ params, query }) =>
    this.lots.trace(params, query),
  );

  readonly addIncoming = this.method('addIncoming', { body: NewIncomingDto }, ({ body, caller }) =>
    this.incoming.add(body, caller),
  );
  readonly getIncoming = this.method('getIncoming', { params: IdParams }, ({ params, caller }) =>
    this.incoming.get(params.id, caller),
  );
  readonly listIncoming = this.method('listIncoming', { query: IncomingQuery }, ({ query, caller }) =>
    this.incoming.list(query, caller),
  );
  readonly editIncoming = this.method(
    'editIncoming',
    { params: IdParams, body: IncomingEditDto },
    ({ params, body, caller }) => this.incoming.edit(params.id, body, caller),
  );
  readonly receiveIncoming = this.method(
    'receiveIncoming',
    { params: IdParams, body: ReceiptDto },
    ({ params, body, caller }) => this.incoming.receive(params.id, body, caller),
  );
  readonly cancelIncoming = this.method(
    'cancelIncoming',
    { params: IdParams, body: CancelIncomingDto },
    ({ params, body, caller }) => this.incoming.cancel(params.id, body, caller),
  );

  readonly getItem = this.method('getItem', { params: SkuParams }, ({ params }) =>
    this.items.get(params.sku),
  );
  readonly listItems = this.method('listItems', { query: ItemsQuery }, ({ query, caller }) =>
    this.items.list(query, caller),
  );
  readonly createItem = this.method('createItem', { body: ItemEditDto }, ({ body, caller }) =>
    this.items.create(body, caller),
  );
  readonly putItem = this.method(
    'putItem',
    { params: SkuParams, body: ItemEditDto },
    ({ params, body, caller }) => this.items.put(params.sku, body, caller),
  );
  readonly renameItem = this.method(
    'renameItem',
    { params: SkuParams, body: ItemRenameDto },
    ({ params, body, caller }) => this.items.rename(params.sku, body, caller),
  );
  readonly listLocations = this.method('listLocations', { query: PageQuery }, ({ query }) =>
    this.locations.list(query),
  );
  readonly putLocation = this.method(
    'putLocation',
    { params: LocationParams, body: LocationEditDto, previews: true },
    ({ params, body, caller }) => this.locations.put(params.code, body, caller),
  );
  readonly listClients = this.method('listClients', { query: PageQuery }, ({ query }) =>
    this.clients.list(query),
  );
  readonly putClient = this.method(
    'putClient',
    { params: ClientParams, body: ClientEditDto },
    ({ params, body, caller }) => this.clients.put(params.name, body, caller),
  );
  readonly expireHolds = this.method('expireHolds', { params: ClientParams }, ({ params, caller }) =>
    this.clients.expireHolds(params.name, caller),
  );

  readonly listAvailabilityChanges = this.method(
    'listAvailabilityChanges',
    { query: ChangesQuery },
    ({ query, caller }) => this.changes.read(query, caller),
  );
  readonly listEvents = this.method('listEvents', { query: EventsQuery }, ({ query }) =>
    this.feed.read(query),
  );

  private method<Name extends keyof Methods, Params, Query, Body>(
    name: Name,
    dtos: Dtos<Params, Query, Body>,
    handle: Handler<Params, Query, Body>,
  ): Methods[Name] {
    return methodOf(name, inProcess(this.options.client ?? 'app', dtos, handle));
  }

  private onReservation<
    Name extends
      'changeLines' | 'extend' | 'confirm' | 'release' | 'amend' | 'fulfill' | 'unfulfill' | 'returnGoods',
  >(name: Name, dto: new () => Parameters<ReservationsService[Name]>[1]): Methods[Name] {
    return this.method(name, { params: IdParams, body: dto }, ({ params, body, caller }) =>
      this.reservations[name](params.id, body as never, caller),
    );
  }
}
