import { Paper } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Problem } from '../ui/page';
import { store, type StoredFile } from './stored-file';

export function FileDrop({ onFile, children }: { onFile: (file: StoredFile) => void; children: ReactNode }) {
  const { mutate, error } = useMutation({ mutationFn: store, onSuccess: onFile });
  return (
    <>
      <Paper className="drop">
        {children}
        <input
          type="file"
          aria-label="Stock file"
          accept=".csv,.tsv,.txt,.xlsx"
          onChange={({ currentTarget }) => {
            const file = currentTarget.files?.[0];
            if (file) mutate(file);
            // Or the same file, once mended, could not be chosen again.
            currentTarget.value = '';
          }}
        />
      </Paper>
      <Problem error={error} />
    </>
  );
}
