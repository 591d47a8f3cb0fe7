import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconAlertCircle } from '@tabler/icons-react';
import { type ReactNode, use, useEffect, useRef } from 'react';
import { refusalOf, UnknownOutcomeError } from '../api/api';
import { UNANSWERED } from '../api/messages';
import { SCANS, useIsScanning } from '../scan/use-scans';
import { firstClick } from '../ui/buttons';
import { Problem } from '../ui/page';
import { Draft, dropDraft, useIsSent, useSent } from './draft';
import { type Action, Asked, useAction } from './use-action';

export interface ActionFormProps<Data> extends Action<Data> {
  submit: string;
  danger?: boolean;
  disabled?: boolean;
  /** For a form that takes scans, in which the Enter that ends a code must never save. */
  scanned?: boolean;
  children: ReactNode;
}

interface Leaving {
  label: string;
  onAsk: () => void;
  /** The user is being asked whether to drop the draft. */
  asking: boolean;
  onKeep: () => void;
  onDiscard?: () => void;
}

function Question({ onKeep, onDiscard }: Leaving) {
  const draft = use(Draft);
  const discard = () => {
    dropDraft(draft);
    onDiscard?.();
    onKeep();
  };
  return (
    <Group justify="flex-end" gap="xs" role="group" aria-label="Discard">
      <Text fw={500} flex="1 1 260px">
        {useIsSent()
          ? 'It may have been saved. If you discard it, check the history before you enter it again.'
          : 'Discard what you have entered?'}
      </Text>
      <Button variant="default" autoFocus onClick={firstClick(onKeep)}>
        Keep it
      </Button>
      <Button color="red" onClick={firstClick(discard)}>
        Discard
      </Button>
    </Group>
  );
}

/**
 * The one way to save a draft. From when it is sent until it is answered its fields are locked, through a reload
 * or a new sign-in too, so that it takes effect once and as it was entered.
 */
export function ActionForm<Data>(props: ActionFormProps<Data> & { leaving: Leaving }) {
  const { submit, danger, disabled, scanned, leaving, children, ...action } = props;
  const [sent, setSent] = useSent();
  const { start, isPending, error, reset } = useAction(action, sent, setSent);
  const isScanning = useIsScanning();
  const unanswered = sent !== undefined && !isPending;
  const unexplained = error instanceof UnknownOutcomeError || refusalOf(error)?.code === 'unauthorized';

  // Locking the fields takes the keyboard's place away.
  const place = useRef<HTMLElement>(null);
  useEffect(() => {
    if (error) place.current?.focus();
  }, [error]);

  return (
    <Stack
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        place.current = document.activeElement as HTMLElement;
        start();
      }}
      onKeyDown={(event) => {
        if (scanned && event.key === 'Enter' && event.target instanceof HTMLInputElement)
          event.preventDefault();
      }}
    >
      <fieldset className="fields" disabled={sent !== undefined}>
        {children}
      </fieldset>
      <Stack className="form-foot">
        {!unexplained && !(error instanceof Asked) && <Problem error={error} />}
        {unanswered && (unexplained || !error) && (
          <Alert color="orange" icon={<IconAlertCircle />}>
            {UNANSWERED}
          </Alert>
        )}
        {leaving.asking ? (
          <Question
            {...leaving}
            onDiscard={() => {
              reset();
              leaving.onDiscard?.();
            }}
          />
        ) : (
          <Group justify="flex-end" gap="xs">
            <Button variant="default" disabled={isPending} onClick={firstClick(leaving.onAsk)}>
              {leaving.label}
            </Button>
            <Button
              type="submit"
              color={danger ? 'red' : undefined}
              loading={isPending}
              disabled={!sent && (disabled === true || isScanning)}
              // The double click that opened the form must not also confirm it.
              onClick={(event) => {
                if (event.detail > 1) event.preventDefault();
              }}
            >
              {unanswered ? 'Send again' : submit}
            </Button>
          </Group>
        )}
      </Stack>
    </Stack>
  );
}

/** A form that is a page's own. Its draft is emptied when it is saved, ready for the next. */
export function PageForm<Data>({
  discard,
  onDiscard,
  ...form
}: ActionFormProps<Data> & Pick<Leaving, 'onDiscard'> & { discard: string }) {
  const draft = use(Draft);
  const [asking, { open, close }] = useDisclosure();
  return (
    <ActionForm
      {...form}
      onDone={(data) => {
        // Packs that were scanned while it was being saved begin the next one.
        dropDraft(draft, SCANS);
        form.onDone?.(data);
      }}
      leaving={{ label: discard, asking, onAsk: open, onKeep: close, onDiscard }}
    />
  );
}
