import { Button, type ButtonProps, Group, Modal, Stack } from '@mantine/core';
import { useDisclosure, useMediaQuery } from '@mantine/hooks';
import { createContext, type ReactNode, use, useState } from 'react';
import { newIdempotencyKey } from '../api/api';
import { type Action, useAction } from '../api/use-action';
import { firstClick } from './buttons';
import { Problem } from './page';

const Close = createContext<() => void>(() => undefined);

export const useClose = () => use(Close);

interface DialogProps extends ButtonProps {
  label: string;
  title?: string;
  wide?: boolean;
}

/** A button and the dialog that it opens. The contents exist only while it is open, so each opening starts afresh. */
export function Dialog({ label, title = label, wide, children, ...button }: DialogProps) {
  const [opened, { open, close }] = useDisclosure();
  const phone = useMediaQuery('(max-width: 47.99em)');
  return (
    <>
      <Button {...button} onClick={firstClick(open)}>
        {label}
      </Button>
      <Modal
        opened={opened}
        onClose={close}
        title={title}
        size={wide ? 'xl' : 'md'}
        fullScreen={phone}
        // The second click of a double click lands outside, and so do slips that would lose a long count.
        closeOnClickOutside={false}
        closeButtonProps={{ 'aria-label': 'Close' }}
        transitionProps={{ duration: 120, exitDuration: 0 }}
        overlayProps={{ backgroundOpacity: 0.4 }}
        styles={{ title: { fontWeight: 600, fontSize: '1rem' } }}
      >
        {opened && <Close value={close}>{children}</Close>}
      </Modal>
    </>
  );
}

interface FormProps<Data> extends Action<Data> {
  submit: string;
  danger?: boolean;
  disabled?: boolean;
  /** Shown in place of the form once it has worked. Without it, the dialog closes. */
  result?: (data: Data) => ReactNode;
  children: ReactNode;
}

/** A dialog's form. It has one idempotency key for its whole life, so it takes effect at most once. */
export function DialogForm<Data>({ submit, danger, disabled, result, children, ...action }: FormProps<Data>) {
  const close = useClose();
  const [key] = useState(newIdempotencyKey);
  const [shown, setShown] = useState<ReactNode>();
  const { start, isPending, error } = useAction({
    ...action,
    onDone(data) {
      if (result) setShown(result(data));
      else close();
      action.onDone?.(data);
    },
  });
  if (shown) return shown;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        start(key);
      }}
    >
      <Stack>
        {children}
        <Stack className="dialog-foot">
          <Problem error={error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={firstClick(close)}>
              Cancel
            </Button>
            <Button
              type="submit"
              color={danger ? 'red' : undefined}
              loading={isPending}
              disabled={disabled}
              // The double click that opened the dialog must not also confirm it.
              onClick={(event) => {
                if (event.detail > 1) event.preventDefault();
              }}
            >
              {submit}
            </Button>
          </Group>
        </Stack>
      </Stack>
    </form>
  );
}
