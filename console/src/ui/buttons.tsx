import { Button, type ButtonProps, CloseButton } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { IconDownload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { type MouseEvent, useState } from 'react';
import { type Result, unwrap } from '../api/api';
import { messageOf } from '../api/messages';
import { type Action, type Sent, useAction } from '../work/use-action';

const onError = (error: Error) => {
  notifications.show({ message: messageOf(error), color: 'red', withBorder: true, autoClose: false });
};

/** An answer can come between the two clicks of a double click, and put another button under the second. */
export const firstClick = (act: () => void) => (event: MouseEvent) => {
  if (event.detail < 2) act();
};

export const RemoveButton = ({ onClick }: { onClick: () => void }) => (
  <CloseButton aria-label="Remove" size="lg" iconSize={18} onClick={firstClick(onClick)} />
);

/** A write that needs no form, and does no harm if it is repeated. */
export function ActionButton<Data>({
  run,
  done,
  onDone,
  ...button
}: Pick<Action<Data>, 'run' | 'done' | 'onDone'> & ButtonProps) {
  const { start, isPending } = useAction({ run, done, onDone, onError }, ...useState<Sent>());
  return <Button {...button} loading={isPending} onClick={firstClick(start)} />;
}

export function Download({
  name,
  read,
  ...button
}: { name: string; read: () => Promise<Result<Response>> } & ButtonProps) {
  const { mutate, isPending } = useMutation({
    async mutationFn() {
      const href = URL.createObjectURL(await (await unwrap(read())).blob());
      Object.assign(document.createElement('a'), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
    onError,
  });
  return (
    <Button
      variant="default"
      leftSection={<IconDownload size={16} />}
      {...button}
      loading={isPending}
      onClick={firstClick(mutate)}
    />
  );
}
