import { api, type CallOptions, queries, RefusedError, type Schemas, unwrap } from '../api/api';

type Scanned = Pick<
  Schemas['Scan'],
  'sku' | 'name' | 'tracking' | 'lot' | 'batch' | 'expiresOn' | 'quantity' | 'status'
>;

/** A scanned pack. `known` is its lot, if that is on record. */
export type Pack = Scanned & {
  item: Schemas['Item'];
  known: Schemas['Lot'] | undefined;
};

export interface Code {
  code: string;
  /** By a person, who may have given a name. */
  typed?: boolean;
}

/** `among` are the items whose lots and serial numbers may be scanned by themselves. */
async function read({ code, typed }: Code, among: string[], options: CallOptions): Promise<Schemas['Scan']> {
  const { data, refusal } = await api.scan({ code }, options);
  if (data) return data;
  if (refusal.code === 'unknown_sku' && among.length > 0) {
    const lots = (await api.listLots({ lot: code }, options)).data?.data ?? [];
    const [found, other] = lots.filter(({ sku }) => among.includes(sku));
    if (other) throw new Error('Several items have a lot of that code. Scan the full barcode.');
    if (found) {
      const { sku, lot, expiresOn } = found;
      return { ...(await unwrap(api.scan({ code: sku }, options))), lot, expiresOn };
    }
  }
  if (refusal.code === 'unknown_sku' && typed) {
    const [found, other] = (await unwrap(api.listItems({ q: code, limit: 2 }, options))).data;
    if (other) throw new Error('Several items match. Type more, or choose one as you type.');
    if (found) return unwrap(api.scan({ code: found.sku }, options));
  }
  throw new RefusedError(refusal);
}

/** A carton holds many packs of one lot. */
const recent = <Data>(queryKey: unknown[], queryFn: () => Promise<Data>) =>
  queries.query({ queryKey, queryFn, staleTime: 10_000 });

const itemOf = (sku: string) => recent(['scanned item', sku], () => unwrap(api.getItem(sku)));

export const identify = async (code: Code, among: string[], options: CallOptions): Promise<Pack> =>
  packOf(await read(code, among, options));

/** The pack that a line of a list stands for, as if it had been scanned. */
export async function listedPack(line: { sku: string; lot?: string; quantity: number }): Promise<Pack> {
  const { sku, lot = null, quantity } = line;
  const { name, tracking } = await itemOf(sku);
  return packOf({ sku, name, tracking, lot, batch: null, expiresOn: null, quantity, status: null });
}

async function packOf(scan: Scanned): Promise<Pack> {
  const { sku, lot } = scan;
  const [item, lots] = await Promise.all([
    itemOf(sku),
    lot === null ? null : recent(['scanned lot', sku, lot], () => unwrap(api.listLots({ sku, lot }))),
  ]);
  if (item.components) throw new Error(`${sku} is a kit, which has no stock of its own. Scan its parts.`);
  if (scan.tracking === 'serial' && scan.quantity > 1)
    throw new Error(`${sku} has serial numbers. Scan each unit, not the case.`);
  const known = lots?.data.find((it) => it.lot === lot);
  return { ...scan, expiresOn: scan.expiresOn ?? known?.expiresOn ?? null, item, known };
}

export const describe = ({ name, sku, lot }: Pack): string => `${name || sku}${lot ? `, lot ${lot}` : ''}`;
