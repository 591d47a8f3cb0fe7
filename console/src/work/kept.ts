import { notifications } from '@mantine/notifications';
import { useSyncExternalStore } from 'react';

// The signed-in person's unfinished work, by name. It is in the browser's storage, and so outlives the page.

/** Raise it when a draft changes its shape, so that a new page never reads an old one. */
const FORMAT = 1;

const values = new Map<string, unknown>();
const listeners = new Set<() => void>();
let names: string[] = [];
let prefix: string | undefined;

function remember(name: string, value: unknown): void {
  if (value === undefined) values.delete(name);
  else values.set(name, value);
  if (values.size !== names.length) names = [...values.keys()];
  for (const listener of listeners) listener();
}

function load(key: string | null): void {
  if (prefix === undefined || !key?.startsWith(prefix)) return;
  const text = localStorage.getItem(key);
  remember(key.slice(prefix.length), text === null ? undefined : JSON.parse(text));
}

export function keepFor(person: string): void {
  prefix = JSON.stringify([FORMAT, person]);
  Object.keys(localStorage).forEach(load);
  addEventListener('storage', ({ key }) => load(key));
}

export const kept = (name: string): unknown => values.get(name);

/** Undefined removes it. */
export function keep(name: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(prefix! + name);
    else localStorage.setItem(prefix! + name, JSON.stringify(value));
  } catch {
    const message = "The browser's storage is full. Save this work before you leave or reload the page.";
    notifications.show({ id: 'storage', message, color: 'red', withBorder: true, autoClose: false });
  }
  remember(name, value);
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useKept = (name: string): unknown => useSyncExternalStore(subscribe, () => values.get(name));

export const keptNames = (): string[] => names;
export const useKeptNames = (): string[] => useSyncExternalStore(subscribe, keptNames);
