import { AppShell, Avatar, Burger, Button, Group, NavLink, Stack, Text } from '@mantine/core';
import { useDisclosure, useMediaQuery } from '@mantine/hooks';
import { type Icon, IconBook, IconListDetails } from '@tabler/icons-react';
import { Fragment, useEffect, useRef } from 'react';
import { Link, Outlet, ScrollRestoration, useLocation } from 'react-router';
import { api } from '../api/api';
import { startAfresh, useCan, useSession } from '../api/session';
import { SearchBox } from '../search/search-box';
import { ActionButton } from '../ui/buttons';
import { sentence } from '../ui/format';
import { Loading } from '../ui/page';
import { Brand } from './brand';
import { SECTIONS } from './sections';
import { SignIn } from './sign-in';

const lookOf = (Picture: Icon) => ({
  className: 'nav-link',
  leftSection: <Picture size={18} stroke={1.6} />,
});

function Navigation({ onLeave }: { onLeave: () => void }) {
  const can = useCan();
  const current = `/${useLocation().pathname.split('/')[1]!}`;
  const sections = SECTIONS.filter(({ needs = 'read' }) => can[needs]);
  return (
    <Stack gap={2}>
      {sections.map(({ path, label, icon, group }, at) => (
        <Fragment key={path}>
          {group !== (sections[at - 1]?.group ?? '') && (
            <Text size="xs" fw={500} c="dimmed" px="sm" mt="md" mb={2}>
              {group}
            </Text>
          )}
          <NavLink
            component={Link}
            to={path}
            label={label}
            {...lookOf(icon)}
            aria-current={path === current ? 'page' : undefined}
            onClick={onLeave}
          />
        </Fragment>
      ))}
      {can.admin && (
        <NavLink href="/queues" target="_blank" label="Job queues" {...lookOf(IconListDetails)} />
      )}
      <NavLink href="/docs" target="_blank" label="API reference" {...lookOf(IconBook)} />
    </Stack>
  );
}

export function Shell() {
  const { data: session, error } = useSession();
  const [menuOpen, menu] = useDisclosure();
  const narrow = useMediaQuery('(max-width: 61.99em)', false, { getInitialValueInEffect: false });
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  // As after a page load, the keyboard starts from the new page, unless that has chosen a field.
  useEffect(() => {
    const field = document.activeElement;
    if (!main.current?.contains(field) && !field?.matches('[type=search]'))
      main.current?.focus({ preventScroll: true });
  }, [pathname]);

  if (session === null) return <SignIn />;
  if (!session) return error ? <Loading error={error} /> : <div aria-busy />;
  return (
    <AppShell
      header={{ height: narrow ? 52 : 0 }}
      navbar={{ width: 232, breakpoint: 'md', collapsed: { mobile: !menuOpen } }}
      padding={{ base: 'sm', md: 'xl' }}
    >
      <Button className="skip" onClick={() => main.current?.focus()}>
        Skip to the page
      </Button>
      {narrow && (
        <AppShell.Header>
          <Group h="100%" px="sm" gap="sm" wrap="nowrap">
            <Burger
              opened={menuOpen}
              onClick={menu.toggle}
              size="sm"
              p={10}
              w={40}
              h={40}
              aria-label="Menu"
              aria-expanded={menuOpen}
            />
            <Brand />
            <SearchBox flex={1} maw={320} ml="auto" onInput={menu.close} />
          </Group>
        </AppShell.Header>
      )}
      <AppShell.Navbar p="sm" inert={narrow && !menuOpen} style={{ borderColor: 'var(--line)' }}>
        <AppShell.Section p="xs" mb="xs" visibleFrom="md">
          <Brand />
        </AppShell.Section>
        {!narrow && <SearchBox mx={2} mb="xs" />}
        <AppShell.Section grow p={2} style={{ overflowY: 'auto' }}>
          <Navigation onLeave={menu.close} />
        </AppShell.Section>
        <Group gap={8} wrap="nowrap" pt="xs" pl={4}>
          <Avatar name={session.client} size={30} color="indigo" />
          <Stack gap={0} flex={1} miw={0}>
            <Text fw={500} truncate>
              {session.client}
            </Text>
            <Text size="xs" c="dimmed" truncate>
              {sentence(session.scope)} key
            </Text>
          </Stack>
          <ActionButton
            variant="default"
            size="compact-xs"
            run={() => api.signOut()}
            onDone={() => startAfresh('/')}
          >
            Sign out
          </ActionButton>
        </Group>
      </AppShell.Navbar>
      <AppShell.Main ref={main} tabIndex={-1}>
        <Outlet />
      </AppShell.Main>
      <ScrollRestoration />
    </AppShell>
  );
}
