const UNSEEN = /[\p{Default_Ignorable_Code_Point}\p{White_Space}]/gu;
/** Between two digits a separator tells `1-12` from `11-2`. Anywhere else it is only a way of writing. */
const SEPARATORS = /[\p{Pd}_./\\−]+/gu;
const IDLE_SEPARATOR = /(?<!\d)-|-(?!\d)/g;

// Cyrillic and Greek capitals that are drawn as Latin ones, and the letter O, which is typed for a zero.
const [DRAWN_ALIKE, DRAWN_AS] = ['АВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧO', 'ABEKMH0PCTXABEZHIKMN0PTYX0'];
const ALIKE = new RegExp(`[${DRAWN_ALIKE}]`, 'g');

/**
 * The same for two codes that a person or a spreadsheet would take for one. It is stored with each lot,
 * so a change here needs a migration.
 */
export const lookAlikeKey = (code: string): string =>
  code
    .normalize('NFKC')
    .toUpperCase()
    .replace(UNSEEN, '')
    .replace(SEPARATORS, '-')
    .replace(IDLE_SEPARATOR, '')
    .replace(ALIKE, (letter) => DRAWN_AS[DRAWN_ALIKE.indexOf(letter)]!)
    .replace(/^0+(?=.)/, '') || code;

export const UNUSABLE_NAME = 'is invisible, or is "." or "..", which no URL can name';

export const isUsableName = (name: string): boolean => !/^\.{0,2}$/.test(name.replace(UNSEEN, ''));
