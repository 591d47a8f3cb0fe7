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

/** The sales in ORDERS_FILE, a CSV laid out like UCI's Online Retail, or else seeded ones. */
export async function invoices(file = process.env.ORDERS_FILE): Promise<Invoice[]> {
  if (!file) return seededInvoices();
  const byNumber = new Map<string, Invoice>();
  const { data } = Papa.parse<any>(readFileSync(file, 'utf8'), { header: true, skipEmptyLines: true });
  for (const { InvoiceNo, StockCode, Quantity } of data) {
    if (InvoiceNo.startsWith('C') || Number(Quantity) <= 0) continue;
    if (!byNumber.has(InvoiceNo)) byNumber.set(InvoiceNo, []);
    byNumber.get(InvoiceNo).push({ sku: StockCode, quantity: Number(Quantity) });
  }
  return [...byNumber.values()];
}

export function unitsBySku(lines: Invoice) {
  const units = new Map<string, number>();
  for (const { sku, quantity } of lines) units.set(sku, (units.get(sku) ?? 0) + quantity);
  return units;
}
