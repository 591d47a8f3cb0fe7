import { useForm } from '@mantine/form';
import { createContext, use } from 'react';
import { keep, kept, keptNames, useKept, useKeptNames } from './kept';
import type { Sent } from './use-action';

/** Names the draft that the fields below it belong to. It is dropped as a whole, once saved or discarded. */
export const Draft = createContext('');

export const partOf = (draft: string, part = ''): string => `${draft}\n${part}`;

export const partsOf = (draft: string, names = keptNames()): string[] =>
  names.filter((name) => name.startsWith(partOf(draft)));

export function dropDraft(draft: string, except?: string): void {
  for (const name of partsOf(draft)) if (name !== partOf(draft, except)) keep(name, undefined);
}

export const useIsTouched = (): boolean => partsOf(use(Draft), useKeptNames()).length > 0;

/** As `useState`, but the value survives a reload and signing in again. It must be plain JSON. */
export function useDraft<Value>(part: string, initial: Value) {
  const name = partOf(use(Draft), part);
  const orInitial = (value: unknown) => (value === undefined ? initial : (value as Value));
  const latest = () => orInitial(kept(name));
  const set = (next: Value | ((now: Value) => Value)) =>
    keep(name, next instanceof Function ? next(latest()) : next);
  return [orInitial(useKept(name)), set, latest] as const;
}

/** Mantine's form, with its values in the draft. */
export function useDraftForm<Values extends object>(initial: Values) {
  const [initialValues, onValuesChange] = useDraft('fields', initial);
  return useForm<Values>({ initialValues, onValuesChange });
}

export const SENT = 'sent';

/** The draft's write, from when it is sent until it has a definite answer. */
export const useSent = () => useDraft<Sent | undefined>(SENT, undefined);

/** For a request that depends on the time: it must be the same when it is sent again. */
export function useSentAt(): () => number {
  const [, , latest] = useSent();
  return () => latest()!.at;
}

/** While this is true the draft must not change, so that sending it again repeats the same request. */
export const useIsSent = (): boolean => useSent()[0] !== undefined;

/**
 * For a route that would take an existing name for an edit. The name is checked once, since a write whose
 * answer was lost may have taken it itself.
 */
export function useFreeName(isTaken: (name: string) => Promise<boolean>, what: string) {
  const [free, setFree] = useDraft('free name', '');
  return async (name: string) => {
    if (name === free) return;
    if (await isTaken(name)) throw new Error(`There is already ${what} "${name}".`);
    setFree(name);
  };
}

/**
 * For a check against live data, which a write whose answer was lost may itself have changed. It is made before
 * the first attempt only.
 */
export function useFirstAttempt() {
  const [, setPassed, passed] = useDraft('passed', '');
  return async ({ idempotencyKey }: { idempotencyKey: string }, check: () => Promise<void>) => {
    if (passed() === idempotencyKey) return;
    await check();
    setPassed(idempotencyKey);
  };
}
