import { Alert, Checkbox, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { type CallOptions, type Result, UnknownOutcomeError, unwrap } from '../api/api';
import type { ActionFormProps } from '../work/action-form';
import { DialogForm } from '../work/dialog';
import { useDraft, useFirstAttempt, useIsSent, useSentAt } from '../work/draft';
import { Asked } from '../work/use-action';
import { Affected, type Preview, summaryOf } from './affected';
import { showOutcome } from './outcome';

interface Props<Data> extends Omit<ActionFormProps<Data>, 'run' | 'done'> {
  /** It is called with `dryRun` too. */
  run: (options: CallOptions) => Promise<Result<Data>>;
  done: string | ((data: Data) => string);
  /** What of the request decides its effect on orders. A preview is agreed to for this alone. */
  effect: unknown;
  /** For a form whose effect is known when it opens. */
  upFront?: boolean;
}

/** Null is a dry run that had no answer. That must not stop a recall, so the user may go on without it. */
const disturbs = (preview: Preview | null): boolean =>
  preview === null || preview.moved + preview.short > 0 || !preview.complete;

/** Checkout never stops, so a preview need only be right in kind: orders that move, or orders that lose units. */
const covers = (seen: Preview | null, fresh: Preview | null): boolean =>
  seen === null || fresh === null || (disturbs(seen) && (seen.short > 0 || fresh.short === 0));

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: 'nearest' });

function Question({ preview, asks }: { preview: Preview | null; asks: boolean }) {
  return (
    <Stack gap="xs" ref={asks ? reveal : undefined}>
      <Alert
        color={disturbs(preview) ? 'orange' : 'gray'}
        title={
          preview ? `Preview: ${summaryOf(preview)}` : 'The service could not say which orders this affects'
        }
      >
        {asks && <Text mb="xs">Nothing has changed yet.</Text>}
        {asks && <Checkbox label="Go ahead" required />}
      </Alert>
      {preview && <Affected of={preview} />}
    </Stack>
  );
}

/** A form that may move orders or leave them short. It is first sent as a dry run, and asks if it would. */
export function PreviewedForm<Data extends { preview?: Preview; remaining?: number }>(props: Props<Data>) {
  const { run, effect, upFront = false, children, ...form } = props;
  const [beforeFirst, isSent, sentAt] = [useFirstAttempt(), useIsSent(), useSentAt()];
  const [, setFinal, final] = useDraft<Preview | null>('preview', null);
  const [asked, setAsked] = useState<{ about: string; preview: Preview | null }>();
  const about = JSON.stringify(effect);
  const dryRun = () =>
    unwrap(run({ dryRun: true })).then(
      ({ preview }) => preview!,
      (error: unknown) => {
        if (error instanceof UnknownOutcomeError) return null;
        throw error;
      },
    );
  const early = useQuery({
    queryKey: ['preview', about],
    queryFn: dryRun,
    enabled: upFront && !isSent,
    staleTime: 'static',
    gcTime: 0,
  });
  const isAsked = asked?.about === about;
  const seen = isAsked ? asked.preview : early.data;

  async function check() {
    const preview = await dryRun();
    if (disturbs(preview) && (seen === undefined || !covers(seen, preview))) {
      setAsked({ about, preview });
      throw new Asked();
    }
    setFinal(preview);
  }
  function report(data: Data) {
    const [preview, { done }, { remaining }] = [final(), form, data];
    if (remaining || disturbs(preview) || preview!.covered > 0)
      showOutcome({ title: typeof done === 'string' ? done : done(data), at: sentAt(), preview, remaining });
  }
  return (
    <DialogForm
      {...form}
      disabled={form.disabled === true || early.isLoading}
      run={async (options) => {
        await beforeFirst(options, check);
        const result = await run(options);
        if (result.ok) report(result.data);
        return result;
      }}
    >
      {children}
      {seen !== undefined && (
        <Question key={`${about} ${String(seen?.short)}`} preview={seen} asks={isAsked} />
      )}
    </DialogForm>
  );
}
