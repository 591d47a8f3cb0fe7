/** Every bound that a caller can meet, with its reason. */
export const LIMITS = {
  /** One request is one transaction, and holds the lock of every item that it names. */
  lines: 5_000,
  quantity: 1_000_000_000,
  /** Keeps an item's sums exact in a JavaScript number. */
  onHand: 1_000_000_000_000,
  /** A SKU, lot and location together must fit in one index entry. */
  nameLength: 128,
  locationCodeLength: 64,
  labelLength: 500,
  noteLength: 2_000,
  idempotencyKeyLength: 255,
  /** Metadata is repeated in every answer and idempotency record. */
  metadataBytes: 16 * 1024,
  metadataDepth: 32,
  bodyBytes: 2 * 1024 * 1024,
  /** From creation, however often it is extended, so that a cart cannot keep stock for ever. */
  holdSeconds: 7 * 24 * 3600,
  /** How far a till's clock may run ahead. Counts go by it, so one that is further out has to be told. */
  clockLeadSeconds: 30,
  shelfLifeDays: 36_500,
  /** Each process keeps them all in memory, and a refusal accounts for them all. */
  locations: 1_000,
  kitComponents: 100,
  componentQuantity: 100_000,
  /** A cart's kits count once for each component. */
  expandedLines: 20_000,
  /** Orders that one request moves or covers before it answers. More follow in steps, so that no lock is held long. */
  ordersSettled: 1_000,
  /** Units that are gone cannot wait for a step, so their orders all move in one transaction. */
  ordersDisplaced: 10_000,
  availabilitySkus: 500,
  /** SKUs times locations, in one answer. */
  availabilityFigures: 10_000,
  pageSize: 1_000,
  /** A page is made in one turn of the event loop. It ends early at about this, and always has one row. */
  pageBytes: 1024 * 1024,
  /** While a query runs, PostgreSQL keeps every version of the rows that checkout changes. */
  listSeconds: 30,
  reportSeconds: 600,
  /** Of one client in one process, so that the one who floods is the one refused. */
  waitingLists: 500,
  waitingReports: 32,
  /** A dry run follows a change this far, and names so many of the orders. */
  previewedOrders: 5_000,
  listedOrders: 100,
  leaseSeconds: 8 * 3600,
  /** Shorter than the usual proxy's time-out. */
  leaseWaitSeconds: 50,
} as const;
