import { Button, Center, Code, Paper, PasswordInput, Stack, Text, Title } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import { createClient, RefusedError } from '../api/api';
import { Problem } from '../ui/page';
import { Brand } from './brand';

async function signIn(key: string): Promise<void> {
  const { refusal } = await createClient({ url: '', key, retries: 1 }).signIn();
  if (refusal?.code === 'forbidden')
    throw new Error('A checkout key cannot use the console. Use a read, warehouse or admin key.');
  if (refusal) throw new RefusedError(refusal);
  // No script of a new page can reach this one's variables, and so the key.
  location.reload();
}

export function SignIn() {
  const input = useRef<HTMLInputElement>(null);
  const { mutate, isPending, isSuccess, error } = useMutation({ mutationFn: signIn });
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
