import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import Papa from 'papaparse';

type Invoice = { sku: string; quantity: number }[];

/** Baskets that repeat SKUs and have SKUs which differ only by case; one has 675 lines. */
async function seededInvoices(): Promise<Invoice[]> {
  const sku = fc.tuple(fc.nat(150), fc.constantFrom('a', 'A')).map((parts) => parts.join(''));
  const line = fc.record({ sku, quantity: fc.integer({ min: 1, max: 12 }) });
  const seed = 2010;
  const baskets = await fc.sample(fc.array(line, { minLength: 1, maxLength: 25, size: 'max' }), {
    seed,
    numRuns: 300,
  });
  return [await fc.sample(line, { seed, numRuns: 675 }), ...baskets];
}

export interface Trade {
  sales: Invoice[];
  /** Lines that were cancelled, each with the number of sales that came before it. */
  cancelled: (Invoice[number] & { after: number })[];
}

/** That of ORDERS_FILE, a CSV laid out like UCI's Online Retail, or else a seeded one. */
export async function trade(file = process.env.ORDERS_FILE): Promise<Trade> {
  if (!file) {
    const sales = await seededInvoices();
    const cancelled = sales.flatMap((lines, at) =>
      (at % 3 ? lines.slice(0, at % 2) : lines).map((line) => ({ ...line, after: at + 1 })),
    );
    return { sales, cancelled: cancelled.slice(600, 1_000) };
  }
  const [byNumber, cancelled] = [new Map<string, Invoice>(), []];
  const { data } = Papa.parse<any>(readFileSync(file, 'utf8'), { header: true, skipEmptyLines: true });
  for (const { InvoiceNo, StockCode: sku, Quantity } of data) {
    const quantity = Number(Quantity);
    if (InvoiceNo.startsWith('C')) cancelled.push({ sku, quantity: -quantity, after: byNumber.size });
    else if (quantity > 0) byNumber.getOrInsert(InvoiceNo, []).push({ sku, quantity });
  }
  return { sales: [...byNumber.values()], cancelled };
}

export function unitsBySku(lines: Invoice) {
  const units = new Map<string, number>();
  for (const { sku, quantity } of lines) units.set(sku, (units.get(sku) ?? 0) + quantity);
  return units;
}
