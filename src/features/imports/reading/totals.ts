import { type TableRow, textOf } from './table.js';

const WORD = '(?:(?:grand|sub)[ -]?)?(?:totals?|totale|totaal|sum|(?:gesamt|zwischen)?summe|gesamt|ergebnis)';
/** What stands beside the word names the group that is summed. */
const LABEL = new RegExp(`^(?:${WORD}(?:(?: for| of|:| -)? (.+?))?|(.+?)(?: -)? ${WORD})\\s*(:)?$`, 'i');
const LONGEST_LABEL = 200;
/** Rows that one subtotal is looked for among. */
const LONGEST_GROUP = 10_000;

export type Verdict = 'total' | 'doubtful' | 'stock';

/** Tells a report's totals from its stock, by their labels and by whether they add up. */
export class Totals {
  /** The last row of stock. */
  private above: TableRow['cells'] = [];
  private running = 0;
  /** The running sum before each of the last rows. */
  private readonly starts = new Set<number>();
  private group = { start: 0, rows: 0 };

  constructor(
    private readonly skuColumn: number,
    /** The name, lot and location, which a total leaves blank. */
    private readonly detailColumns: number[],
  ) {}

  judge({ cells }: TableRow, quantity: number | null): Verdict {
    const verdict = this.verdictOf(cells, quantity);
    if (verdict !== 'stock') this.group = { start: this.running, rows: 0 };
    else if (quantity !== null) {
      if (this.starts.size === LONGEST_GROUP) this.starts.clear();
      this.starts.add(this.running);
      this.running += quantity;
      this.group.rows++;
      this.above = cells;
    }
    return verdict;
  }

  private verdictOf(cells: TableRow['cells'], quantity: number | null): Verdict {
    const { above, skuColumn } = this;
    const [sku, skuAbove] = [textOf(cells[skuColumn]), textOf(above[skuColumn])];
    const start = this.running - (quantity ?? NaN);
    const sumsGroup = start === this.group.start && this.group.rows > 1 && quantity !== 0;
    const isBlank = (index: number) => textOf(cells[index]) === '';

    if (sku === '' || sku === skuAbove) {
      const isLabel = (text: string, index: number) => {
        const label = text === textOf(above[index]) ? null : this.labelIn(text);
        return label && (label.certain || label.namesGroup || (sku === '' && this.starts.has(start)));
      };
      if (cells.some((cell, index) => isLabel(textOf(cell), index))) return 'total';
      return sku === '' && sumsGroup && this.detailColumns.every(isBlank) ? 'total' : 'stock';
    }

    const label = this.labelIn(sku);
    const addsUp = start === 0 || this.starts.has(start);
    if (label) {
      const isBare = this.detailColumns.every(isBlank);
      if ((label.certain && isBare) || (label.namesGroup && addsUp)) return 'total';
      return label.namesGroup || (addsUp && quantity !== 0) || sku.endsWith(':') ? 'doubtful' : 'stock';
    }
    // In any language: words in place of a SKU, with the sum of the rows above and little else.
    const namesAbove = addsUp && skuAbove !== '' && ` ${sku} `.includes(` ${skuAbove} `);
    if (!namesAbove && !(sumsGroup && /^\D{4,}$|[\s:]/.test(sku))) return 'stock';
    const isSparser = this.detailColumns.some((index) => isBlank(index) && textOf(above[index]) !== '');
    return isSparser || sku.endsWith(':') ? 'doubtful' : 'stock';
  }

  private labelIn(text: string): { certain: boolean; namesGroup: boolean } | null {
    const match = text.length <= LONGEST_LABEL && LABEL.exec(text);
    if (!match) return null;
    const group = match[1] ?? match[2];
    return {
      certain: group === undefined || match[3] !== undefined,
      namesGroup: group !== undefined && this.above.some((cell) => textOf(cell) === group),
    };
  }
}
