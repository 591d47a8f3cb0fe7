// Events and remembered answers are most of what an order leaves on disk, and mostly the same words. JSON holds
// no raw control character, so one can stand for a common phrase, and unpacking gives back the very same text.

/** Part of the stored format: add to the end, and change none. Of two that start at one place, the earlier is taken. */
const PHRASES = [
  ',"fulfilled":0,"released":0,"returned":0,"shortfall":0,"backordered":0,"allocations":[{"sku":"',
  ',"released":0,"returned":0,"shortfall":0,"backordered":0,"allocations":[{"sku":"',
  '","location":"main","lot":null,"expiresOn":null,"quantity":',
  '","lot":null,"expiresOn":null,"quantity":',
  '","location":"main","lot":null,"quantity":',
  ',"fulfilled":0,"returned":0}]}',
  ',"returned":0}]}',
  ',"late":false,"metadata":{},"createdAt":"',
  ',"expiresAt":null,"lines":[{"sku":"',
  'Z","lines":[{"sku":"',
  ',"status":"held","version":',
  ',"status":"confirmed","version":',
  ',"status":"fulfilled","version":',
  ',"expiresAt":"',
  '","reference":',
  '","quantity":',
  ',"fulfilled":',
  ',{"sku":"',
];

/** From 14 on, which leaves out tabs and line breaks, and then from 1. */
const markOf = (index: number): string => String.fromCharCode(index < 18 ? 14 + index : index - 17);

const MARK_OF = new Map(PHRASES.map((phrase, index) => [phrase, markOf(index)]));
const PHRASE_OF = new Map(PHRASES.map((phrase, index) => [markOf(index), phrase]));
const ANY_PHRASE = new RegExp(PHRASES.map((phrase) => RegExp.escape(phrase)).join('|'), 'g');
const ANY_MARK = new RegExp(`[${[...PHRASE_OF.keys()].join('')}]`, 'g');

/** Also packs several texts at once, one a line. */
export const pack = (json: string): string => json.replace(ANY_PHRASE, (phrase) => MARK_OF.get(phrase)!);

export const unpack = (packed: string): string => packed.replace(ANY_MARK, (mark) => PHRASE_OF.get(mark)!);
