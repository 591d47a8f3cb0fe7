// A scanner is a keyboard that types faster than anyone can, and ends with Enter or Tab.

/** The slowest average pace of a scanner. Fast typists take twice as long. */
const KEY_MS = 45;
/** How long typed text is held back, in case it begins a code. */
const HOLD_MS = 70;
/** Once it is clearly a code: wireless scanners stall. */
const STALL_MS = 400;
const SHORTEST = 3;
/** Where scans are not taken, only a code as long as an EAN-8 is told from typing. */
const SHORTEST_STRAY = 8;

const MODIFIERS = new Set(['Shift', 'Control', 'Alt', 'AltGraph', 'CapsLock']);

/** GS1's field separator, FNC1, which a scanner types as Ctrl+]. */
export const SEPARATOR = '\x1d';

export const isSeparator = ({ key, code, ctrlKey, altKey }: KeyboardEvent): boolean =>
  ctrlKey && !altKey && (key === ']' || code === 'BracketRight');

function characterOf(event: KeyboardEvent) {
  if (isSeparator(event)) return SEPARATOR;
  const { key, ctrlKey, altKey, metaKey, repeat, isComposing } = event;
  // Windows reports AltGr as both. A browser's autofill sends events that have no key.
  return (key as string | undefined)?.length === 1 &&
    ctrlKey === altKey &&
    !metaKey &&
    !repeat &&
    !isComposing
    ? key
    : undefined;
}

const isEnd = ({ key }: KeyboardEvent) => key === 'Enter' || key === 'Tab';

function swallow(event: KeyboardEvent): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Characters that came close together. */
class Burst {
  text = '';
  private first = 0;
  last = -Infinity;

  add(character: string, at: number): void {
    if (this.text === '') this.first = at;
    this.text += character;
    this.last = at;
  }

  isCode(shortest: number): boolean {
    return this.text.length >= shortest && this.last - this.first <= KEY_MS * (this.text.length - 1);
  }

  get patience(): number {
    return this.isCode(SHORTEST + 1) ? STALL_MS : HOLD_MS;
  }

  take(): string {
    const { text } = this;
    this.text = '';
    return text;
  }
}

function focusedField(): HTMLInputElement | undefined {
  const { activeElement: it } = document;
  return it instanceof HTMLInputElement && it.selectionStart !== null && !it.readOnly ? it : undefined;
}

function typeInto(field: HTMLInputElement, text: string): void {
  field.focus();
  field.setRangeText(text, field.selectionStart!, field.selectionEnd!, 'end');
  field.dispatchEvent(new Event('input', { bubbles: true }));
}

export interface Taker {
  /** False hands the code back, to be typed like any other text. */
  onScan: (code: string) => boolean;
  /** Takes what is typed while no field has the focus. */
  home: () => HTMLInputElement | null;
}

/** The latest has the scans, as a dialog does over its page. */
const takers: Taker[] = [];

/** Takes scans wherever the focus is. Keys are held for a moment, so that no part of a code reaches a field. */
export function takeScans(taker: Taker): () => void {
  const { onScan, home } = taker;
  takers.push(taker);
  const burst = new Burst();
  let timer: number | undefined;
  let scannedAt = -Infinity;

  function release() {
    const [text, field] = [burst.take(), focusedField() ?? home()];
    if (text && field) typeInto(field, text);
  }
  function onKey(event: KeyboardEvent) {
    if (MODIFIERS.has(event.key) || takers.at(-1) !== taker) return;
    clearTimeout(timer);
    const character = characterOf(event);
    // A space by itself presses a button or ticks a box.
    if (character !== undefined && (character !== ' ' || burst.text !== '')) {
      swallow(event);
      burst.add(character, event.timeStamp);
      timer = setTimeout(release, burst.patience);
    } else if (isEnd(event) && burst.isCode(focusedField() ? SHORTEST : 1) && onScan(burst.text)) {
      swallow(event);
      burst.take();
      scannedAt = event.timeStamp;
    } else {
      // Some scanners end with two keys.
      if (isEnd(event) && event.timeStamp - scannedAt < KEY_MS) swallow(event);
      release();
    }
  }
  function onTap() {
    if (burst.patience === HOLD_MS) release();
  }
  const ended = new AbortController();
  const options = { capture: true, signal: ended.signal };
  addEventListener('keydown', onKey, options);
  // What a person typed goes to its field before a tap leaves it.
  addEventListener('pointerdown', onTap, options);
  return () => {
    clearTimeout(timer);
    ended.abort();
    takers.splice(takers.indexOf(taker), 1);
  };
}

/**
 * Where nothing takes scans, a code may fill a field or start a search, but its Enter saves nothing.
 * `onLost` hears of one that went nowhere.
 */
export function disarmStrayScans(onLost: () => void): void {
  const burst = new Burst();
  document.addEventListener(
    'keydown',
    (event) => {
      if (MODIFIERS.has(event.key)) return;
      if (event.timeStamp - burst.last > burst.patience) burst.take();
      const character = characterOf(event);
      if (character !== undefined) {
        burst.add(character, event.timeStamp);
        return;
      }
      const field = focusedField();
      if (event.key === 'Enter' && burst.isCode(SHORTEST_STRAY) && field?.type !== 'search') {
        swallow(event);
        if (!field) onLost();
      }
      burst.take();
    },
    true,
  );
}
