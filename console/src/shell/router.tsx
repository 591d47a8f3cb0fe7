import { Button, Stack } from '@mantine/core';
import { createBrowserRouter, Navigate, Outlet, type RouteObject } from 'react-router';
import { type Need, useCan } from '../api/session';
import { LastOutcome } from '../previews/outcome';
import { Empty } from '../ui/rows';
import { OpenDialog, Unfinished } from '../work/dialog';
import { type Section, SECTIONS } from './sections';
import { Shell } from './shell';

function Guard({ needs = 'read' }: { needs?: Need }) {
  return useCan()[needs] ? (
    <>
      <Unfinished />
      <LastOutcome />
      <Outlet />
      <OpenDialog />
    </>
  ) : (
    <Empty title="Not for this key">This page needs the {needs} scope.</Empty>
  );
}

/** Most often a page's script, which an upgrade has replaced. */
const crashed = (
  <Stack align="center" gap={0}>
    <Empty title="This page could not be shown">The connection may be down, or the service upgraded.</Empty>
    <Button onClick={() => location.reload()}>Reload</Button>
  </Stack>
);

const lazily = (page: Section['page']) => async () => ({ Component: (await page()).default });

const UNLISTED = [
  { path: '/search', page: () => import('../search/search.page') },
  { path: '/batches', page: () => import('../lots/batch.page') },
];

const routeOf = ({ path, needs, page, detail }: Omit<Section, 'label' | 'icon' | 'group'>): RouteObject => ({
  path,
  element: <Guard needs={needs} />,
  errorElement: crashed,
  children: [
    { index: true, lazy: lazily(page) },
    ...(detail ? [{ path: detail[0], lazy: lazily(detail[1]) }] : []),
  ],
});

/** Addresses that people guess. */
const ALIASES = Object.entries({ '/login': '/', '/settings': '/locations' }).map(([path, to]) => ({
  path,
  element: <Navigate to={to} replace />,
}));

export const router = createBrowserRouter([
  {
    Component: Shell,
    children: [
      {
        HydrateFallback: () => <div aria-busy />,
        children: [
          ...[...SECTIONS, ...UNLISTED].map(routeOf),
          ...ALIASES,
          // An admin gets the queue board from the service, and never comes here.
          { path: '/queues', element: <Guard needs="admin" /> },
          { path: '*', element: <Empty title="There is no such page" /> },
        ],
      },
    ],
  },
]);
