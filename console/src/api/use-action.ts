import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import { queries, type Result, unwrap } from './api';

export interface Action<Data> {
  run: (options: { idempotencyKey: string }) => Promise<Result<Data>>;
  /** What to tell the user once it has worked. */
  done?: string | ((data: Data) => string);
  onDone?: (data: Data) => void;
  onError?: (error: Error) => void;
  /** Writes with the same id run one at a time. */
  scope?: { id: string };
}

/** A write. One runs at a time, and all that the page shows is read again after it. */
export function useAction<Data>({ run, done, onDone, onError, scope }: Action<Data>) {
  // State would be too late for two clicks in one frame.
  const running = useRef(false);
  const { mutate, isPending, error, reset } = useMutation({
    scope,
    mutationFn: (idempotencyKey: string) => unwrap(run({ idempotencyKey })),
    // An answer may hold a secret.
    gcTime: 0,
    onSuccess(data) {
      if (done)
        notifications.show({
          message: typeof done === 'string' ? done : done(data),
          color: 'teal',
          withBorder: true,
        });
      onDone?.(data);
    },
    onError,
    onSettled() {
      running.current = false;
      void queries.invalidateQueries();
    },
  });
  const start = (idempotencyKey: string) => {
    if (running.current) return;
    running.current = true;
    mutate(idempotencyKey);
  };
  return { start, isPending, error, reset };
}
