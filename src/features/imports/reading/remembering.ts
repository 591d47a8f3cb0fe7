const MOST_TEXTS = 10_000;
const LONGEST_TEXT = 100;

/** A file has few distinct dates or statuses, and reading one takes a dozen patterns. */
export function remembering<T>(read: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    if (text.length > LONGEST_TEXT) return read(text);
    if (known.size === MOST_TEXTS) known.clear();
    // The copy keeps a key from pinning the slice of the file that it was cut from.
    if (!known.has(text)) known.set(structuredClone(text), read(text));
    return known.get(text) as T;
  };
}
