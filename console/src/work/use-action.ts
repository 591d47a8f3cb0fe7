import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import { newIdempotencyKey, queries, refusalOf, type Result, UnknownOutcomeError, unwrap } from '../api/api';
import { now } from '../api/session';

export interface Action<Data> {
  /** It must make the same request from the same draft: build it from the draft alone, never from live data. */
  run: (options: { idempotencyKey: string }) => Promise<Result<Data>>;
  /** What to tell the user once it has worked. */
  done?: string | ((data: Data) => string);
  onDone?: (data: Data) => void;
  onError?: (error: Error) => void;
}

/** Thrown by `run` when it has sent nothing, and has put a question into its form. */
export class Asked extends Error {}

export interface Sent {
  key: string;
  at: number;
}

/** Whether the write may have taken effect all the same. A sign-in can run out between two attempts. */
export function leavesDoubt(error: Error): boolean {
  const code = refusalOf(error)?.code;
  return error instanceof UnknownOutcomeError || code === 'unauthorized' || code === 'idempotency_key_reused';
}

/**
 * A write. One runs at a time, and all that the page shows is read again after it. Its key is stored through
 * `setSent` before it leaves, and used for every attempt until one has a definite answer.
 */
export function useAction<Data>(
  { run, done, onDone, onError }: Action<Data>,
  sent: Sent | undefined,
  setSent: (sent: Sent | undefined) => void,
) {
  // State would be too late for two clicks in one frame.
  const running = useRef(false);
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn: (idempotencyKey: string) => unwrap(run({ idempotencyKey })),
    // An answer may hold a secret.
    gcTime: 0,
    onSuccess(data) {
      const message = typeof done === 'function' ? done(data) : done;
      if (message) notifications.show({ message, color: 'teal', withBorder: true });
      onDone?.(data);
      setSent(undefined);
    },
    onError(failure) {
      if (!leavesDoubt(failure)) setSent(undefined);
      onError?.(failure);
    },
    onSettled() {
      running.current = false;
      void queries.invalidateQueries();
    },
  });
  function start() {
    if (running.current) return;
    running.current = true;
    const attempt = sent ?? { key: newIdempotencyKey(), at: now() };
    setSent(attempt);
    mutate(attempt.key);
  }
  return { start, isPending, error, reset };
}
