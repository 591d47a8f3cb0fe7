/** A session with one of Vendure's two APIs. */
class Session {
  private token: string | undefined;

  constructor(
    public url: string,
    private readonly path: string,
    public channel?: string,
  ) {}

  /** The value of the operation's one field. */
  async send(query: string, variables?: object): Promise<any> {
    const response = await fetch(`${this.url}/${this.path}`, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...(this.channel && { 'vendure-token': this.channel }),
      },
      body: JSON.stringify({ query, variables }),
    });
    this.token = response.headers.get('vendure-auth-token') ?? this.token;
    const { data, errors } = (await response.json()) as any;
    if (errors) throw new Error(errors[0].message);
    return Object.values(data)[0];
  }

  /** A mutation that takes one `input`. */
  mutate = (name: string, type: string, input: unknown, fields: string) =>
    this.send(`mutation ($input: ${type}!) { ${name}(input: $input) { ${fields} } }`, { input });
}

const ERROR = '... on ErrorResult { errorCode message }';
const ORDER = `... on Order { id code state lines { id quantity productVariant { id } } } ${ERROR}`;

/** The result of a mutation that had to succeed. */
export async function done(pending: Promise<any>) {
  const result = await pending;
  if (result.errorCode) throw new Error(JSON.stringify(result));
  return result;
}

export interface Variant {
  id: string;
  sku: string;
}

export class Shopper extends Session {
  order: any;

  constructor(url: string, channel?: string) {
    super(url, 'shop-api', channel);
  }

  add = ({ id }: Variant, quantity: number) =>
    this.send(`mutation { addItemToOrder(productVariantId: ${id}, quantity: ${quantity}) { ${ORDER} } }`);

  adjust = (quantity: number) =>
    this.send(
      `mutation { adjustOrderLine(orderLineId: ${this.order.lines[0].id}, quantity: ${quantity}) { ${ORDER} } }`,
    );

  /** All that comes before payment. */
  async fill(...lines: [Variant, number][]) {
    for (const line of lines) this.order = await done(this.add(...line));
    const customer = { firstName: 'A', lastName: 'B', emailAddress: `${this.order.code}@example.com` };
    await done(this.mutate('setCustomerForOrder', 'CreateCustomerInput', customer, ERROR));
    await done(this.send(`mutation { setOrderShippingMethod(shippingMethodId: [1]) { ${ERROR} } }`));
    return this;
  }

  go = (state: string) =>
    this.send(
      `mutation { transitionOrderToState(state: "${state}") { ${ORDER} ... on OrderStateTransitionError { transitionError } } }`,
    );

  pay = (metadata = {}) =>
    this.mutate(
      'addPaymentToOrder',
      'PaymentInput',
      { method: 'card', metadata },
      `${ORDER} ... on PaymentDeclinedError { paymentErrorMessage }`,
    );

  async startPaying(...lines: [Variant, number][]) {
    await done((await this.fill(...lines)).go('ArrangingPayment'));
    return this;
  }

  async buy(...lines: [Variant, number][]) {
    return done((await this.startPaying(...lines)).pay());
  }

  /** The storefront's stock level of each variant, by SKU. */
  async shelf(take = 100): Promise<Record<string, string>> {
    const { items } = await this.send(
      `{ products(options: { take: ${take}, sort: { id: DESC } }) { items { variants { sku stockLevel } } } }`,
    );
    return Object.fromEntries(items.flatMap((it) => it.variants).map((it) => [it.sku, it.stockLevel]));
  }

  async isFoundInStock({ sku }: Variant) {
    const { items } = await this.send('{ search(input: { inStock: true, take: 100 }) { items { sku } } }');
    return items.some((it) => it.sku === sku);
  }
}

export class Admin extends Session {
  constructor(url: string) {
    super(url, 'admin-api');
  }

  async signIn() {
    await done(this.send(`mutation { login(username: "superadmin", password: "superadmin") { ${ERROR} } }`));
    return this;
  }

  async variant(sku: string, stockOnHand: number, more = {}): Promise<Variant> {
    const name = `The ${sku}`;
    const translations = [{ languageCode: 'en', name, slug: crypto.randomUUID(), description: '' }];
    const { id: productId } = await this.mutate(
      'createProduct',
      'CreateProductInput',
      { translations },
      'id',
    );
    const variant = {
      productId,
      sku,
      price: 1000,
      stockOnHand,
      translations: [{ languageCode: 'en', name }],
      ...more,
    };
    return (
      await this.mutate('createProductVariants', '[CreateProductVariantInput!]', [variant], 'id sku')
    )[0];
  }

  edit = (...edits: object[]) =>
    this.mutate('updateProductVariants', '[UpdateProductVariantInput!]', edits, 'id');
  setStock = ({ id }: Variant, stockOnHand: number, stockLocationId = '1') =>
    this.edit({ id, stockLevels: [{ stockLocationId, stockOnHand }] });
  remove = ({ id }: Variant) => this.send(`mutation { deleteProductVariant(id: ${id}) { result } }`);

  read = ({ id }: Variant) =>
    this.send(
      `{ productVariant(id: ${id}) { sku stockLevels { stockLocationId stockOnHand stockAllocated } } }`,
    );

  /** On hand and allocated. */
  async level(variant: Variant, stockLocationId = '1') {
    const level = (await this.read(variant)).stockLevels.find((it) => it.stockLocationId === stockLocationId);
    return [level?.stockOnHand ?? 0, level?.stockAllocated ?? 0];
  }

  async order({ id }: { id: string }) {
    const { history, ...order } = await this.send(`{ order(id: ${id}) {
      id code state orderPlacedAt lines { id quantity productVariant { id sku } } payments { id state refunds { state } }
      fulfillments { id state trackingCode lines { orderLineId quantity } }
      history(options: { filter: { type: { eq: "ORDER_NOTE" } } }) { items { data } } } }`);
    return { ...order, notes: history.items.map((it) => it.data.note) };
  }

  /** `quantities` go by the order's lines. With `picks`, the plug-in's handler is used. */
  fulfill(order: any, quantities: number[], picks?: string) {
    const handler =
      picks === undefined
        ? { code: 'manual-fulfillment', arguments: [{ name: 'method', value: 'Post' }] }
        : { code: 'stockhold', arguments: [{ name: 'picks', value: picks }] };
    const fields = `... on Fulfillment { id } ${ERROR} ... on CreateFulfillmentError { fulfillmentHandlerError }`;
    return this.mutate(
      'addFulfillmentToOrder',
      'FulfillOrderInput',
      { lines: linesOf(order, quantities), handler },
      fields,
    );
  }

  cancelFulfillment = ({ id }: { id: string }) =>
    this.send(`mutation { transitionFulfillmentToState(id: ${id}, state: "Cancelled") { ${ERROR} } }`);

  cancel = (order: any, quantities?: number[]) =>
    this.mutate(
      'cancelOrder',
      'CancelOrderInput',
      { orderId: order.id, lines: quantities && linesOf(order, quantities) },
      ORDER,
    );

  go = ({ id }: { id: string }, state: string) =>
    this.send(`mutation { transitionOrderToState(id: ${id}, state: "${state}") { ${ORDER} } }`);

  /** Leaves the order in `Modifying`. */
  async modify(order: any, change: object) {
    const { state, payments } = await this.order(order);
    if (state !== 'Modifying') await this.go(order, 'Modifying');
    const input = {
      orderId: order.id,
      dryRun: false,
      refunds: [{ paymentId: payments.at(-1).id }],
      ...change,
    };
    return this.mutate('modifyOrder', 'ModifyOrderInput', input, ORDER);
  }

  status = () => this.send('{ stockholdStatus { outage waiting problems { task kind subject message } } }');
}

const linesOf = (order: any, quantities: number[]) =>
  quantities
    .map((quantity, at) => ({ orderLineId: order.lines[at].id, quantity }))
    .filter((it) => it.quantity > 0);
