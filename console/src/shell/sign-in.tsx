import { Alert, Button, Center, Code, Paper, PasswordInput, Stack, Text, Title } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { createClient, RefusedError } from '../api/api';
import { startAfresh } from '../api/session';
import { takeScans } from '../scan/keyboard';
import { sound } from '../scan/verdict';
import { counted } from '../ui/format';
import { Problem } from '../ui/page';
import { Brand } from './brand';

async function signIn(key: string): Promise<void> {
  const { refusal } = await createClient({ url: '', key, retries: 1 }).signIn();
  if (refusal?.code === 'forbidden')
    throw new Error('A checkout key cannot use the console. Use a read, warehouse or admin key.');
  if (refusal) throw new RefusedError(refusal);
  startAfresh();
}

/** A password manager types as fast as a scanner, but no key is this short or begins as GS1's codes do. */
const BARCODE = /^(.{1,31}$|\][A-Za-z]\d|\(?0[012]\)?\d{14}|https?:)/;

export function SignIn() {
  const input = useRef<HTMLInputElement>(null);
  const { mutate, isPending, isSuccess, error } = useMutation({ mutationFn: signIn });
  const [scans, setScans] = useState(0);
  useEffect(() => {
    function onScan(code: string) {
      if (!BARCODE.test(code)) return false;
      setScans((count) => count + 1);
      sound('missed');
      return true;
    }
    return takeScans({ onScan, home: () => input.current });
  }, []);
  return (
    <Center component="main" mih="90dvh" p="md">
      <Stack w={380} maw="100%" align="center" gap="lg">
        <Brand />
        <Paper className="card" p="xl" w="100%">
          <form
            onSubmit={(event) => {
              event.preventDefault();
              mutate(input.current!.value.trim());
            }}
          >
            <Stack>
              <Title>Sign in</Title>
              <PasswordInput
                ref={input}
                label="API key"
                name="key"
                autoComplete="current-password"
                pattern="\s*[!-~]+\s*"
                required
                withAsterisk={false}
                autoFocus
              />
              <Problem error={error} />
              {scans > 0 && (
                <Alert color="red" title={`${counted(scans, 'scan')} not added`}>
                  Sign in, then scan again. Your unfinished work is kept.
                </Alert>
              )}
              <Button type="submit" loading={isPending || isSuccess}>
                Sign in
              </Button>
            </Stack>
          </form>
        </Paper>
        <Text c="dimmed" ta="center" size="xs">
          The first start prints an admin key.
          <br />
          To make another, see <Code>stockhold keys --help</Code>.
        </Text>
      </Stack>
    </Center>
  );
}
