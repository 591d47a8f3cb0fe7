import { Alert, Anchor, Box, Group, Paper, SimpleGrid, Skeleton, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconAlertCircle, IconArrowLeft } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { messageOf } from '../api/messages';

interface PageProps {
  title: string;
  about?: ReactNode;
  badges?: ReactNode;
  back?: [label: string, to: string];
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, about, badges, back, actions, children }: PageProps) {
  useDocumentTitle(`${title} · Stockhold`);
  return (
    <Stack maw={1200} mx="auto" pb="xl">
      <Group justify="space-between" align="center" mih={36}>
        <Stack gap={2} miw={0}>
          {back && (
            <Anchor component={Link} to={back[1]} c="dimmed" w="fit-content" className="screen-only">
              <IconArrowLeft size={14} style={{ verticalAlign: -2 }} /> {back[0]}
            </Anchor>
          )}
          <Group gap="xs">
            <Title>{title}</Title>
            {badges}
          </Group>
          {about && <Text c="dimmed">{about}</Text>}
        </Stack>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

/** A page whose subject has not been read yet, or could not be. */
export const Pending = ({ error, ...page }: Pick<PageProps, 'title' | 'back'> & { error: Error | null }) => (
  <Page {...page}>
    <Card>
      <Loading error={error} />
    </Card>
  </Page>
);

export const SideBySide = ({ children }: { children: ReactNode }) => (
  <SimpleGrid minColWidth="min(340px, 100%)" autoFlow="auto-fit">
    {children}
  </SimpleGrid>
);

export function Card({
  title,
  aside,
  children,
}: {
  title?: ReactNode;
  aside?: ReactNode;
  children: ReactNode;
}) {
  return (
    <Paper component="section" className="card">
      {title && (
        <Group justify="space-between" px="md" py="xs" mih={52}>
          <Title order={2}>{title}</Title>
          {aside}
        </Group>
      )}
      {children}
    </Paper>
  );
}

export const Problem = ({ error }: { error: Error | null }) =>
  error && (
    <Alert color="red" icon={<IconAlertCircle />}>
      {messageOf(error)}
    </Alert>
  );

export function Loading({ error = null }: { error?: Error | null }) {
  return (
    <Stack p="md" aria-busy={!error}>
      {error ? <Problem error={error} /> : [1, 2, 3].map((row) => <Skeleton key={row} h={28} />)}
    </Stack>
  );
}

export interface Figure {
  label: string;
  value: ReactNode;
  hint?: string;
  to?: string;
}

export function Figures({ of }: { of: Figure[] }) {
  return (
    <SimpleGrid cols={{ base: 2, sm: of.length }} spacing="sm">
      {of.map(({ label, value, hint, to }) => (
        <Paper
          key={label}
          className="card tile"
          p="md"
          renderRoot={to ? (props: object) => <Link to={to} {...props} /> : undefined}
        >
          <div role="group" aria-label={label}>
            <Text c="dimmed">{label}</Text>
            <Box fz={{ base: 20, sm: 24 }} fw={600} lh={1.4}>
              {value}
            </Box>
            <Text size="xs" c="dimmed">
              {hint}
            </Text>
          </div>
        </Paper>
      ))}
    </SimpleGrid>
  );
}

/** Facts without a value are left out. */
export function Facts({ of }: { of: [label: string, value: ReactNode][] }) {
  return (
    <Stack component="dl" gap="xs" p="md" m={0}>
      {of.map(
        ([label, value]) =>
          Boolean(value) && (
            <Group key={label} justify="space-between" align="flex-start" wrap="nowrap">
              <Text component="dt" c="dimmed" maw="60%" flex="none">
                {label}
              </Text>
              <Text component="dd" ta="right" miw={0}>
                {value}
              </Text>
            </Group>
          ),
      )}
    </Stack>
  );
}
