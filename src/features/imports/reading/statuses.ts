import { LOT_STATUSES } from '../../../inventory/records.js';
import { wordsOf } from './heading-hints.js';

/** `unavailable` concerns the row's units alone. The others are the status of its lot. */
export const ROW_STATUSES = [...LOT_STATUSES, 'unavailable'] as const;
export type RowStatus = (typeof ROW_STATUSES)[number];

const WORDS: [RowStatus, string][] = [
  [
    'active',
    'active, released, ok, good, available, approved, accepted, passed, unrestricted, sellable, saleable',
  ],
  ['active', 'in stock, instock, low, low stock, reorder, normal, new, valid, enabled, received, delivered'],
  [
    'active',
    'counted, checked, done, complete, completed, discontinued, draft, archived, published, publish',
  ],
  ['active', 'n a, none, frei, freigegeben, expiring, expiring soon, near expiry, short dated'],
  ['recalled', 'recall, recalled, ruckruf, rappel'],
  ['quarantined', 'quarantine, quarantined, in quarantine, blocked, hold, on hold, qc hold, quality hold'],
  ['quarantined', 'restricted, suspended, withdrawn, expired, inspection, quality inspection, do not sell'],
  ['quarantined', 'do not use, gesperrt, quarantane, quarantaine, cuarentena, bloque, bloqueado, bloccato'],
  [
    'unavailable',
    'unavailable, unsellable, not for sale, damaged, defective, faulty, broken, rejected, scrap',
  ],
  ['unavailable', 'out of stock, outofstock, sold out'],
];

const STATUSES = new Map(WORDS.flatMap(([status, words]) => words.split(', ').map((word) => [word, status])));

const [YES, NO] = [/^(1|y|yes|true|x|ja|oui|si)$/, /^(0|n|no|false|nein|non)$/];
const WITHDRAWN = /\b(recall|quarant|blocked|on hold|withdrawn|do not (sell|use|ship|dispense)|gesperrt)/i;

/** Reads the cells of one column. Under "Recalled" a yes withdraws; under "Sellable" a no does. */
export function statusReader(heading: string, isFlag: boolean): (text: string) => RowStatus | undefined {
  const named = wordsOf(heading).replace(/^is /, '');
  const ifYes =
    STATUSES.get(named) ??
    (/recall/.test(named) ? 'recalled' : WITHDRAWN.test(named) ? 'quarantined' : 'active');
  const ifNo = ifYes !== 'active' ? 'active' : isFlag ? 'unavailable' : undefined;
  return (text) => {
    const words = wordsOf(text);
    if (words === '') return 'active';
    return YES.test(words) ? ifYes : NO.test(words) ? ifNo : STATUSES.get(words);
  };
}

/** Whether free text, such as a comment, may be saying that the goods are not to be sold. */
export const mentionsWithdrawal = (text: string): boolean => WITHDRAWN.test(text);
