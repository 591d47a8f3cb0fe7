// A hint never decides how a column is read. It only prompts a question, or spares a needless one.

/** Lower-case words with no accents, however the heading joins them. */
export const wordsOf = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

/** `*` stands for the rest of a word. */
export const anyOf = (...lists: string[]) =>
  new RegExp(`\\b(?:${lists.join(', ').replaceAll(', ', '|').replaceAll('*', '\\w*')})\\b`);

const HINTS = {
  /** Describes the product, so its words say nothing of the stock: "Strong hold gel". */
  product: anyOf(
    'name, title, desc*, body, tags?, handle, brand, vendor, supplier*, manufacturer, categor*, collections?',
    'colou?r*, options?\\d?, attributes?, variation*, images?, url, seo, ingredients, material, bezeichnung',
  ),
  money: anyOf(
    '*price*, *preis*, prix, precio, cost*, value, rate, msrp, rrp, mrp, tax*, vat, gst, discount, margin',
  ),
  /** Other numbers that are no count of what is in stock. */
  measure: anyOf(
    'amount, eur, usd, gbp, weight, grams?, kg, mg, ml, cm, mm, length, width, height, depth, volume, size, strength, dos*',
    'ids?, no, nr, num, number, ref*, code, barcode, ean\\d*, upc, gtin\\d*, isbn, hsn?, mpn, pzn, ndc, line, row, pos*',
    'min*, max*, re ?order*, threshold, alert, safety, par, limit, target, lead, days, months?, years?, week, age',
    'per, pack size, case size, case pack, uom, unit, rank, rating, priority, page, version, allow, use, has, is',
    'incoming, on order, ordered, in transit, forecast*, sold, sales, diff*, variance, discrepancy, po, order, phone',
  ),
  /** What the other system believed, which a count or a delivery beside it replaces. */
  books: anyOf('system, books?, expected, theor*, previous, old, current, opening, before, ob qoh, soll*'),
  /** Says who, why or on what paper. */
  paperwork: anyOf(
    'notes?, comments?, remarks?, memo, reason, user, by, customer, type, currency, doc*, delivery',
  ),
  count: anyOf('qty, quantit*, count, counted, recount*, stock, on ?hand, *bestand, menge, anzahl, cantidad'),
  tally: anyOf('counted, recount*, physical, actual'),
  status: anyOf('status, state, condition'),
  ordersElsewhere: anyOf('reserv*, allocat*, committed, picked'),
  unsellable: anyOf('recall*, quarant*, block*, hold, damaged, defect*, broken, reject*, expired, *sperr*'),
  sellable: anyOf('sell?able, sale?able, for sale, released, is in stock'),
  expiry: anyOf(
    'exp, expir*, valid*, best (before|by), use (by|before), sell by, until, shelf life, bb[de]?, sled',
    'verfall*, haltbar*, ablauf*, peremption, dluo, dlc, ddm, caduc*, vencim*, scadenza, tht',
  ),
  /** Dates on which something else happened. */
  otherDate: anyOf(
    'creat*, updat*, modif*, chang*, receiv*, receipt, arriv*, deliver*, order*, invoic*, schedul*, sales?, sold',
    'purchas*, publish*, manufactur*, mf[gd], produc(ed|tion), post*, last, count*, added, entry, account*, export*',
    'time*, launch*, new, special, design, inventory, report*',
  ),
  anyDate: /^(date|day|datum|fecha|data)$/,
  lot: anyOf('lots?, lote, lotto, batch*, chargen?, serial*'),
  site: anyOf(
    'shops?, stores?, sites?, branch*, outlets?, depots?, warehouses?, whse?, wh, locations?, facility, plant',
    'pharmacy, godown, filiale, lager, lagerort, standort, magasin, entrepot, almacen, tienda, magazzino',
  ),
};

export type Hints = Record<keyof typeof HINTS, boolean>;

export function hintsOf(heading: string): Hints {
  const words = wordsOf(heading);
  return Object.fromEntries(
    Object.entries(HINTS).map(([hint, pattern]) => [hint, pattern.test(words)]),
  ) as Hints;
}
