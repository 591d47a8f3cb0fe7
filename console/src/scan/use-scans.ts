import { useDocumentVisibility } from '@mantine/hooks';
import { useEffect, useEffectEvent, useState } from 'react';
import { newIdempotencyKey } from '../api/api';
import { messageOf } from '../api/messages';
import { useDraft, useIsSent } from '../work/draft';
import { leavesDoubt } from '../work/use-action';
import { type Code, identify, type Pack } from './identify';
import { misses, sound, type Verdict } from './verdict';

export const SCANS = 'scans';

const RETRY_MS = 2_000;

type Scan = Code & { id: string };
export type Miss = Scan & { why: string };

const useQueue = () => useDraft<{ waiting: Scan[]; missed: Miss[] }>(SCANS, { waiting: [], missed: [] });

/** A form must not be saved while some of its scans are still to be counted. */
export const useIsScanning = (): boolean => useQueue()[0].waiting.length > 0;

/**
 * Scans are part of the draft from the moment they are made, and are given to `take` one at a time and in order.
 * They wait while the service cannot be reached, and while the form is being saved.
 */
export function useScans(take: (pack: Pack) => Verdict, among: string[]) {
  const [{ waiting, missed }, setQueue, queue] = useQueue();
  const [verdict, setVerdict] = useState<Verdict>();
  const [stalls, setStalls] = useState(0);
  const isSent = useIsSent();
  // The person's other tabs see the same queue.
  const hidden = useDocumentVisibility() === 'hidden';
  const next = isSent || hidden ? undefined : waiting[0];

  function settle(scan: Scan, outcome: Pack | Error) {
    if (queue().waiting[0]?.id !== scan.id) return;
    setQueue((now) => ({ ...now, waiting: now.waiting.slice(1) }));
    const given = outcome instanceof Error ? misses(messageOf(outcome)) : take(outcome);
    if (given.kind === 'missed')
      setQueue((now) => ({ ...now, missed: [...now.missed, { ...scan, why: given.text }] }));
    setStalls(0);
    setVerdict(given);
    sound(given.kind);
  }
  const lookUp = useEffectEvent((scan: Scan, signal: AbortSignal) =>
    identify(scan, among, { signal }).catch((error: unknown) => error as Error),
  );
  const onOutcome = useEffectEvent(settle);
  useEffect(() => {
    if (!next) return;
    const left = new AbortController();
    void lookUp(next, left.signal).then((outcome) => {
      if (left.signal.aborted) return;
      if (outcome instanceof Error && leavesDoubt(outcome))
        setTimeout(() => left.signal.aborted || setStalls(stalls + 1), RETRY_MS);
      else onOutcome(next, outcome);
    });
    return () => left.abort();
  }, [next, stalls]);

  return {
    waiting,
    missed,
    verdict,
    waitingFor: isSent ? 'this form to be saved' : stalls > 0 ? 'the service to answer' : undefined,
    /** So that one code that the service fails on cannot hold up the rest. */
    skip: stalls > 0 && !isSent ? () => settle(waiting[0]!, new Error('It was skipped.')) : undefined,
    add(code: Code) {
      setQueue((now) => ({ ...now, waiting: [...now.waiting, { ...code, id: newIdempotencyKey() }] }));
      if (isSent || stalls > 0) sound('warning');
    },
    dismiss(dismissed: Miss[]) {
      const ids = new Set(dismissed.map(({ id }) => id));
      setQueue((now) => ({ ...now, missed: now.missed.filter(({ id }) => !ids.has(id)) }));
    },
  };
}
