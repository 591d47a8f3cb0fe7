import { isGtin } from '../../features/stock/gtin.js';
import { type Client, type Schemas, unwrap } from '../../../packages/client/src/index.js';

type Receipt = Pick<Schemas['AdjustmentLine'], 'location' | 'lot' | 'batch' | 'expiresOn' | 'delta'>;

type Product = Schemas['ItemEdit'] & { stock?: Receipt[] };

const inDays = (days: number): string => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

const lot = (code: string, days: number, delta: number, location = 'main'): Receipt => ({
  location,
  lot: code,
  expiresOn: inDays(days),
  delta,
});

const serials = (prefix: string, count: number): Receipt[] =>
  Array.from({ length: count }, (_, at) => ({
    lot: `${prefix}${1001 + at}`,
    batch: `M${1 + (at >> 3)}`,
    expiresOn: null,
    delta: 1,
  }));

/** GS1 keeps the prefix 952 for demonstrations. */
function gtinOf(number: number): string {
  const digits = `952${String(number).padStart(9, '0')}`;
  return Array.from({ length: 10 }, (_, check) => `${digits}${check}`).find(isGtin)!;
}

/** A kit comes after its components. */
const PRODUCTS: Record<string, Product> = {
  'PARA-500': {
    name: 'Paracetamol 500 mg, 16 tablets',
    tracking: 'lot',
    lowStockThreshold: 100,
    stock: [lot('PA114', 45, 180), lot('PA131', 540, 900), lot('PA131', 540, 400, 'north')],
  },
  'IBU-200': {
    name: 'Ibuprofen 200 mg, 24 tablets',
    tracking: 'lot',
    lowStockThreshold: 80,
    stock: [lot('IB207', 160, 260), lot('IB219', 700, 500, 'north')],
  },
  'CETI-10': {
    name: 'Cetirizine 10 mg, 30 tablets',
    tracking: 'lot',
    stock: [lot('CE052', 80, 140), lot('CE066', 420, 300), lot('CE066', 420, 150, 'north')],
  },
  'AMOX-500': {
    name: 'Amoxicillin 500 mg, 21 capsules',
    tracking: 'lot',
    minShelfLifeDays: 30,
    maxPerReservation: 4,
    stock: [lot('AM310', 12, 36), lot('AM322', 200, 120), lot('AM340', 380, 240, 'north')],
  },
  'OMEP-20': {
    name: 'Omeprazole 20 mg, 28 capsules',
    tracking: 'lot',
    stock: [lot('OM401', 250, 90), lot('OM415', 610, 220)],
  },
  'VITD-1000': {
    name: 'Vitamin D3 1000 IU, 90 capsules',
    tracking: 'lot',
    safetyStock: 20,
    stock: [lot('VD088', 25, 60, 'north'), lot('VD102', 800, 350)],
  },
  'SALB-100': {
    name: 'Salbutamol inhaler 100 µg, 200 doses',
    tracking: 'lot',
    lowStockThreshold: 15,
    stock: [lot('SA518', 300, 9)],
  },
  'INS-GLAR': {
    name: 'Insulin glargine 100 units/ml, 5 pens',
    tracking: 'lot',
    lowStockThreshold: 5,
    stock: [lot('GL773', 120, 6)],
  },
  'PLASTER-40': { name: 'Fabric plasters, 40', stock: [{ delta: 420 }, { delta: 200, location: 'north' }] },
  'GAUZE-10': {
    name: 'Sterile gauze swabs, 10',
    stock: [{ delta: 380 }],
    barcodes: [{ gtin: gtinOf(101), quantity: 12 }],
  },
  'SUN-50': { name: 'Sun cream SPF 50', status: 'paused', stock: [{ delta: 30 }] },
  'SALINE-20': { name: 'Saline pods 20 ml, 10', tracking: 'lot', stock: [lot('SL640', 330, 300)] },
  'MASK-50': { name: 'Surgical masks, 50', backorderLimit: 40 },
  'BP-MONITOR': { name: 'Upper-arm blood pressure monitor', tracking: 'serial', stock: serials('BP', 24) },
  'FIRST-AID': {
    name: 'First-aid kit',
    components: [
      { sku: 'PLASTER-40', quantity: 1 },
      { sku: 'GAUZE-10', quantity: 2 },
      { sku: 'SALINE-20', quantity: 1 },
    ],
  },
};

/** What shoppers keep buying. The rest stays as it was set up, to be looked at. */
export const POPULAR = [
  'PARA-500',
  'IBU-200',
  'CETI-10',
  'AMOX-500',
  'OMEP-20',
  'VITD-1000',
  'PLASTER-40',
  'FIRST-AID',
];

export async function stockPharmacy(admin: Client): Promise<void> {
  await unwrap(admin.putLocation('main', { name: 'Central warehouse' }));
  await unwrap(admin.putLocation('north', { name: 'North warehouse' }));
  for (const [at, [sku, { stock, ...item }]] of Object.entries(PRODUCTS).entries()) {
    await unwrap(admin.putItem(sku, { ...item, gtin: gtinOf(at + 1) }));
    const lines = stock?.map((receipt) => ({ sku, ...receipt }));
    if (lines) await unwrap(admin.adjustStock({ reason: 'received', reference: 'opening-stock', lines }));
  }
}

/** Leaves a paid order short, another on backorder, a serial number set aside and a lot in quarantine. */
export async function stageIncidents(admin: Client, shop: Client): Promise<void> {
  const paid = { 'INS-GLAR': 5, 'MASK-50': 6, 'BP-MONITOR': 1, 'OMEP-20': 2 };
  for (const [at, [sku, quantity]] of Object.entries(paid).entries()) {
    const { id } = await unwrap(shop.reserve({ reference: `order-${901 + at}`, lines: [{ sku, quantity }] }));
    await unwrap(shop.confirm(id));
  }
  const spoiled = [{ sku: 'INS-GLAR', lot: 'GL773', delta: -3 }];
  await unwrap(admin.adjustStock({ reason: 'damaged', note: 'Left out of the fridge', lines: spoiled }));
  await unwrap(admin.editLot('OMEP-20', 'OM401', { status: 'quarantined', note: 'Damp cartons' }));
}

/** Leaves a presold delivery, a transfer on its way, a shop's shelf with a till sale, an amended order and a recalled batch. */
export async function stageTrade(admin: Client, shop: Client): Promise<void> {
  const due = [
    { sku: 'MASK-50', quantity: 200 },
    { sku: 'SALB-100', quantity: 60 },
  ];
  await unwrap(admin.addIncoming({ reference: 'PO-2041', expectedOn: inDays(6), presell: true, lines: due }));
  const plasters = (quantity: number) => [{ sku: 'PLASTER-40', quantity }];
  await unwrap(
    admin.addIncoming({
      reference: 'TR-17',
      from: 'main',
      to: 'north',
      expectedOn: inDays(1),
      lines: plasters(40),
    }),
  );

  await unwrap(admin.putLocation('high-street', { name: 'High Street shop', onlyWhenNamed: true }));
  await unwrap(admin.transferStock({ from: 'main', to: 'high-street', lines: plasters(20) }));
  await unwrap(admin.putClient('high-street-till', { locations: ['high-street'] }));
  await unwrap(admin.sell({ location: 'high-street', reference: 'receipt-1', lines: plasters(2) }));

  const { id } = await unwrap(shop.reserve({ reference: 'order-905', paid: true, lines: plasters(1) }));
  await unwrap(shop.amend(id, { lines: [...plasters(2), { sku: 'GAUZE-10', quantity: 1 }] }));
  await unwrap(admin.editBatch('BP-MONITOR', 'M3', { status: 'recalled', note: 'The cuff may leak' }));
}

/** Tops up what is running out, so that the demo can run for days. */
export async function restock(warehouse: Client, sku: string): Promise<void> {
  const receipt = PRODUCTS[sku]?.stock?.at(-1);
  if (receipt) await warehouse.adjustStock({ reason: 'received', lines: [{ sku, ...receipt }] });
}
