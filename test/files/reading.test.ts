import { Readable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';
import * as fc from 'fast-check';
import writeXlsx from 'write-excel-file/node';
import { readDate, readInstant } from '../../src/features/imports/reading/dates.js';
import { readQuantity } from '../../src/features/imports/reading/numbers.js';
import { BadValue, FileTooLarge } from '../../src/features/imports/reading/remarks.js';
import { guardText, unguardText } from '../../src/platform/spreadsheet-text.js';
import { openStockFile, readRows } from '../../src/features/imports/reading/stock-file.js';
import { withSpooled } from '../../src/features/imports/upload.js';
import { inlineCells, rawWorkbook } from './workbooks.js';

const LIMITS = { maxBytes: 1e6, maxRows: 10_000, maxQuantity: 1e9, maxCodeLength: 128, maxNameLength: 500 };

async function read(content, given = {}) {
  const options = { mode: 'set' as const, ...given };
  const all = { entries: [], problems: [], notes: [] };
  await withSpooled({ bytes: Readable.from([Buffer.from(content)]) }, async (file) => {
    const header = await openStockFile(file, options, LIMITS);
    if (header.layout.problem) throw new Error(header.layout.problem.message);
    for await (const batch of (await readRows(header, options, LIMITS)).batches())
      for (const key in all) all[key].push(...batch[key]);
  });
  const counted = all.entries.filter((entry) => entry.quantity !== null && !entry.invalid);
  const counts = counted.map(({ sku, location, lot, expiresOn, quantity, basis }) =>
    [sku, location, lot, expiresOn, quantity, basis === 'on_hand' ? null : basis]
      .filter((part) => part !== '' && part !== null)
      .join('|'),
  );
  return { ...all, counts };
}

const lines = (...rows) => rows.join('\n');
const SHOPIFY =
  'Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Option3 Name,Option3 Value,SKU,HS Code,COO';
const TEE = 'tee,Tee,Size,S,,,,';

describe('exports of other systems', () => {
  test.each([
    [
      'Shopify with bins: the new count, or else the current one',
      lines(
        `${SHOPIFY},Location,Bin name,Incoming (not editable),Unavailable (not editable),Committed (not editable),Available (not editable),On hand (current),On hand (new)`,
        `${TEE},T-S,,,Shop,A1,0,0,2,3,5,9`,
        `${TEE},'0042,,,Shop,A2,0,0,2,4,6,`,
        `${TEE},T-L,,,Shop,,not stocked,not stocked,not stocked,not stocked,not stocked,`,
      ),
      ['T-S|Shop|9', '0042|Shop|6'],
    ],
    [
      'Shopify with all states',
      lines(
        `${SHOPIFY},Location,Incoming,Unavailable,Committed,Available,On hand`,
        `${TEE},T-S,,,Shop,7,0,2,3,5`,
      ),
      ['T-S|Shop|5'],
    ],
    [
      'Shopify with a column for each location',
      lines(`${SHOPIFY},Warehouse,12 High St`, `${TEE},T-S,,,4,not stocked`, `${TEE},T-M,,,1,2`),
      ['T-S|Warehouse|4|available', 'T-M|Warehouse|1|available', 'T-M|12 High St|2|available'],
    ],
    [
      'WooCommerce',
      lines(
        'ID,Type,SKU,Name,Description,In stock?,Stock,Low stock amount',
        '1,simple,A,Cap,"x\ny",1,8,2',
        '2,simple,B,Hat,,1,,',
      ),
      ['A|8|uncommitted'],
    ],
    ['Magento', lines('source_code,sku,status,quantity', 'eu-1,A,1,3.0000'), ['A|eu-1|3']],
    [
      'Square',
      lines(
        'Token,Item Name,Variation Name,SKU,Current Quantity Mall,New Quantity Mall,Stock Alert Count Mall,Current Quantity Pier,New Quantity Pier',
        'X1,Cap,Regular,A,5,7,1,2,',
      ),
      ['A|Mall|7', 'A|Pier|2'],
    ],
    [
      'Odoo, whose date is no expiry',
      lines(
        'Product,Lot/Serial Number,Counted Quantity,Location,Scheduled Date',
        'A,L1,4.0,WH/Stock,2031-12-31',
        '[FURN_78] Desk [oak],,2.0,WH/Stock,2031-12-31',
      ),
      ['A|WH/Stock|L1|4', 'FURN_78|WH/Stock|2'],
    ],
    [
      'ERPNext, with notes around its headings',
      lines(
        'Bulk Edit Items',
        'Item Code,Warehouse,Quantity,Valuation Rate',
        'item_code,warehouse,qty,valuation_rate',
        'The CSV format is case sensitive',
        '------',
        'A,Stores - X,6,1.5',
      ),
      ['A|Stores - X|6'],
    ],
    [
      'OpenBoxes',
      lines(
        'Product code,Product name,Lot number,Expiration date,Bin location,OB QOH,Physical QOH,Comment',
        'A,Tablet,0071,01/31/2031,R1,99,30,',
        'B,Syrup,9,03/04/2031,R1,99,2,',
      ),
      ['A|0071|2031-01-31|30', 'B|9|2031-03-04|2'],
    ],
    [
      'a home-made sheet with a total',
      lines('Item,SKU,Batch,Expiry date (MM/YYYY),Qty (pcs)', 'Cap,A,b1,02/2032,3', ',Total,,,3'),
      ['A|b1|2032-02-29|3'],
    ],
  ])('%s', async (_, file, counts) => {
    expect(await read(file)).toMatchObject({ counts, problems: [] });
  });
});

describe('delimited text', () => {
  test('any separator, line end, BOM, padding, title and empty rows give the same rows', async () => {
    const dialect = fc.record({
      delimiter: fc.constantFrom(',', ';', '\t', '|'),
      end: fc.constantFrom('\n', '\r\n', '\r'),
      bom: fc.constantFrom('', '\uFEFF'),
      pad: fc.constantFrom('', ' '),
      title: fc.constantFrom([], ['Stock, all; sites', '']),
      upper: fc.boolean(),
      shift: fc.nat(60),
    });
    // Long enough to cross slices, at a different place each time.
    const rows = Array.from({ length: 1500 }, (_, n) => [`é${n}`, `a, "b";\nc${n}`, String(n)]);
    await fc.assert(
      fc.property(dialect, async ({ delimiter, end, bom, pad, title, upper, shift }) => {
        const line = (cells) =>
          cells
            .map((cell) => pad + stringify([[cell]], { quoted_match: /[;\s]/, eof: false }) + pad)
            .join(delimiter);
        const header = ['sku', 'name', 'qty'].map((heading) => (upper ? heading.toUpperCase() : heading));
        const text = [...title, line(header), ' '.repeat(shift), ...rows.map(line)].join(end);
        const { entries, problems } = await read(bom + text);
        expect(problems).toEqual([]);
        expect(entries.map(({ row, sku, name, quantity }) => `${row}|${sku}|${name}|${quantity}`)).toEqual(
          rows.map((_, n) => `${n + title.length + 3}|é${n}|a, "b"; c${n}|${n}`),
        );
      }),
      { seed: 6, numRuns: 30 },
    );
  });

  test('bytes in another character set are refused until it is named', async () => {
    const western = Buffer.from('sku,qty\nCR\xc8ME\x80,1', 'latin1');
    const wide = Buffer.from('sku\tqty\r\nA\t1', 'utf16le');
    await expect(read(western)).rejects.toThrow(/encoding=windows-1252/);
    await expect(read(wide)).rejects.toThrow(/encoding=utf-16le/);
    expect((await read(western, { encoding: 'windows-1252' })).counts).toEqual(['CRÈME€|1']);
    expect((await read(wide, { encoding: 'utf-16le' })).counts).toEqual(['A|1']);
  });

  test('a quotation mark left open names its row', async () => {
    await expect(read('sku,name,qty\nA,x,1\nB,"open,2\nC,y,3')).rejects.toMatchObject({
      problem: { row: 3 },
    });
  });

  test('problems name the row and the column', async () => {
    const { problems, counts } = await read('Title\n\nSKU,Qty\nA,1,200\nB,2.5\n\n5.01234E+12,1\nD,4');
    expect(counts).toEqual(['D|4']);
    expect(problems).toMatchObject([
      { row: 4, column: null, message: expect.stringContaining('more cells') },
      { row: 5, column: 'Qty', message: expect.stringContaining('not a whole quantity') },
      { row: 7, column: 'SKU', message: expect.stringContaining('digits are lost') },
    ]);
  });

  test('an unquoted 1,200 is not read as 1, even where it pushes no text over the edge', async () => {
    for (const file of ['sku,qty,\nA,1,200\nB,4,damaged', 'sku,qty,note\nA,1,200,\nB,4,']) {
      expect(await read(file)).toMatchObject({ counts: ['B|4'], problems: [{ row: 2 }] });
    }
    expect((await read('sku,qty,price\nA,1,200,\nB,4,5,')).counts).toEqual(['A|1', 'B|4']);
  });

  test('one row too many is refused before any is handed out', async () => {
    expect((await read(`sku,qty\n${'A,1\n'.repeat(10_000)}`)).entries).toHaveLength(10_000);
    await expect(read(`sku,qty\n${'A,1\n'.repeat(10_001)}`)).rejects.toThrow(FileTooLarge);
  });
});

describe('columns', () => {
  test('two equally likely SKUs are not guessed between', async () => {
    const file = 'item code,product code,qty\nA,B,2';
    await expect(read(file)).rejects.toThrow(/column=item code=sku or column=product code=sku/);
    expect((await read(file, { column: ['product code=sku'] })).counts).toEqual(['B|2']);
  });

  test('unknown headings are listed, and can be mapped', async () => {
    const file = 'Artikel;Nord;Süd\nA;1;2';
    await expect(read(file)).rejects.toThrow(/"Artikel", "Nord", "Süd"/);
    const column = ['artikel=sku', 'Nord=on_hand@north', 'Süd=available@south'];
    expect((await read(file, { column })).counts).toEqual(['A|north|1', 'A|south|2|available']);
  });

  test('a mapping that fits no column or no field is refused', async () => {
    await expect(read('sku,qty\nA,1', { column: ['Charge=lot'] })).rejects.toThrow(
      /no column has that heading/,
    );
    await expect(read('sku,qty\nA,1', { column: ['qty=amount'] })).rejects.toThrow(/Heading=field/);
  });

  test('a dash or N/A is no lot, and brackets are part of a SKU', async () => {
    const { counts } = await read("sku,lot,qty\nA,-,1\nB,n/a,2\nC,'N/A,3\n[D] E,,4");
    expect(counts).toEqual(['A|1', 'B|2', 'C|N/A|3', '[D] E|4']);
  });

  test('beside a warehouse, a location is a bin', async () => {
    const { entries } = await read('sku,warehouse,location,qty\nA,north,R1,1');
    expect(entries).toMatchObject([{ location: 'north', bin: 'R1' }]);
  });
});

describe('numbers', () => {
  test.each([
    ['12,00', 12],
    ['3.0000', 3],
    ['1.200,00', 1200],
    ['1,200,000', 1_200_000],
    ['1,20,000', 120_000],
    ['1\u202f200', 1200],
    ["1'200", 1200],
    ['1.2E+3', 1200],
    ['0.000', 0],
    ['(5)', -5],
    ['−5', -5],
  ])('%s is %d', (text, value) => expect(readQuantity(text, undefined, 1e9)).toBe(value));

  test.each(['1.200', '1,000', '10.55', '12 boxes', '1 2', '0x10', '1000000001'])('%s is refused', (text) =>
    expect(readQuantity(text, undefined, 1e9)).toBeInstanceOf(BadValue),
  );

  test('1.200 is settled by another row or by the option, never guessed', async () => {
    expect((await read('sku;qty\nA;1.200')).problems[0].message).toMatch(/decimal=comma/);
    expect((await read('sku;qty\nA;1.200\nB;12,00')).counts).toEqual(['A|1200', 'B|12']);
    expect((await read('sku;qty\nA;1.000\nB;12.00')).counts).toEqual(['A|1', 'B|12']);
    expect((await read('sku;qty\nA;1.200\nB;12,00\nC;3.0')).problems).toMatchObject([{ row: 2 }]);
    expect((await read('sku;qty\nA;1.200', { decimal: 'comma' })).counts).toEqual(['A|1200']);
  });
});

describe('dates', () => {
  test.each([
    '2031-03-31',
    '2031/3/31 00:00:00',
    '20310331',
    '31.03.31',
    '3/31/2031 12:00 AM',
    '31-Mar-31',
    'Monday, March 31st, 2031',
    '31. März 2031',
    '2031-03',
    '03/2031',
    'MAR 2031',
    'Mar-31',
  ])('%s is the last of March 2031', (text) => expect(readDate(text, undefined)).toBe('2031-03-31'));

  test.each(['2031-02-30', '13/2031', '31-Mar', '47938', 'soon'])('%s is refused', (text) =>
    expect(readDate(text, undefined)).toBeInstanceOf(BadValue),
  );

  test('day and month are settled by another row or by the option, never guessed', async () => {
    const file = (...dates) => lines('sku,lot,expiry,qty', ...dates.map((date) => `A,L,${date},1`));
    expect((await read(file('03/04/2031'))).problems[0].message).toMatch(/dateFormat/);
    expect((await read(file('03/04/2031', '25/04/2031'))).counts[0]).toBe('A|L|2031-04-03|1');
    expect((await read(file('03/04/2031', '25/04/2031', '04/25/2031'))).problems).toMatchObject([{ row: 2 }]);
    expect(await read(file('03/04/2031', '25/04/2031'), { dateOrder: 'mdy' })).toMatchObject({
      counts: ['A|L|2031-03-04|1'],
      problems: [{ row: 3, column: 'expiry' }],
    });
  });

  test('31-03-15 may begin with its year', async () => {
    const file = 'sku,lot,expiry,qty\nA,L,31-03-15,1';
    expect((await read(file)).problems[0].message).toMatch(/2015-03-31 or 2031-03-15.*dateFormat=ymd/);
    expect((await read(file, { dateOrder: 'ymd' })).counts).toEqual(['A|L|2031-03-15|1']);
    expect((await read(`${file}\nB,L,32-01-05,1`)).counts[0]).toBe('A|L|2031-03-15|1');
    expect((await read(`${file}\nB,L,15-01-32,1`)).counts[0]).toBe('A|L|2015-03-31|1');
  });

  test('the time of a count keeps its offset, and needs a time of day', () => {
    expect(readInstant('2026-01-02T10:00:00.123+05:30', undefined)).toBe('2026-01-02T10:00:00.123+05:30');
    expect(readInstant('13/01/2026 4:05 PM', undefined)).toBe('2026-01-13T16:05:00');
    expect(readInstant('2026-01-02', undefined)).toBeInstanceOf(BadValue);
  });
});

describe('workbooks', () => {
  const date = (iso, format) => ({ value: new Date(iso), type: Date, format });

  test('text, padded numbers and date cells read as the sheet shows them', async () => {
    const file = await writeXlsx([
      ['Stock take'],
      [],
      ['SKU', 'Lot', 'Expiry', 'Qty'],
      ['00777', 'L1', date('2031-03-04', 'mm/dd/yyyy'), 1200],
      [{ value: 42, type: Number, format: '00000' }, 7, date('2031-03-01', 'mmm-yy'), 0.1 * 3 * 10],
      [],
      ['C', null, null, 1.234],
      ['D', date('2031-03-04', 'd-mmm'), null, 1],
    ]).toBuffer();
    expect(await read(file, { decimal: 'comma' })).toMatchObject({
      counts: ['00777|L1|2031-03-04|1200', '00042|7|2031-03-31|3'],
      problems: [
        { row: 7, column: 'Qty' },
        { row: 8, column: 'Lot' },
      ],
    });
  });

  test('rich text, formulas, character references and dates counted from 1904', async () => {
    const file = rawWorkbook({
      properties: '<workbookPr date1904="1"/>',
      strings: '<si><r><t>A&amp;</t></r><r><t>&#128512;</t></r><rPh><t>sound</t></rPh></si>',
      styles: '<cellStyleXfs><xf numFmtId="0"/></cellStyleXfs><cellXfs><xf/><xf numFmtId="14"/></cellXfs>',
      rows:
        `<row>${inlineCells('sku', 'lot', 'expiry', 'qty')}</row>` +
        '<row r="9"><c t="s"><v>0</v></c><c r="C9" s="1"><v>46476</v></c><c><f>2+3</f><v>5</v></c></row>',
    });
    expect((await read(file)).entries).toMatchObject([
      { row: 9, sku: 'A&😀', expiresOn: '2031-03-31', quantity: 5 },
    ]);
  });

  test('the sheet with stock is found; between two, the user chooses', async () => {
    const sheet = (name, sku) => ({
      sheet: name,
      data: [
        ['sku', 'qty'],
        [sku, 1],
      ],
    });
    const cover = { sheet: 'Read me', data: [['Fill in the next sheet']] };
    expect((await read(await writeXlsx([cover, sheet('North', 'A')]).toBuffer())).counts).toEqual(['A|1']);
    const two = await writeXlsx([sheet('North', 'A'), sheet('South', 'B')]).toBuffer();
    await expect(read(two)).rejects.toThrow(/sheet option/);
    expect((await read(two, { sheet: 'south' })).counts).toEqual(['B|1']);
  });

  test('a small file that unpacks past the limit is refused, whatever size it declares', async () => {
    const file = rawWorkbook({ rows: `<row>${inlineCells('sku', 'qty')}</row>${'<row/>'.repeat(200_000)}` });
    expect(file.length).toBeLessThan(LIMITS.maxBytes / 20);
    await expect(read(file)).rejects.toThrow(FileTooLarge);
    file.writeUInt32LE(1000, file.lastIndexOf('PK\x01\x02') + 24);
    await expect(read(file)).rejects.toThrow(/not a readable XLSX workbook/);
  });

  test('a workbook cut short is refused', async () => {
    await expect(read(rawWorkbook({ rows: '' }).subarray(0, 300))).rejects.toThrow(
      /not a readable XLSX workbook/,
    );
  });
});

test('guarded text starts no formula and reads back unchanged', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...`'="+-–@07A`, 'N/A'), maxLength: 6 }), (text) => {
      expect(guardText(text)).not.toMatch(/^[=+\-@]/);
      expect(unguardText(guardText(text))).toBe(text);
    }),
    { seed: 6, numRuns: 2000 },
  );
});
