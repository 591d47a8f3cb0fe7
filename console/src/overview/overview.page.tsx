import { Button, Group, SegmentedControl, Skeleton, Stack, Text } from '@mantine/core';
import { IconChartLine } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { lazy, Suspense } from 'react';
import { Link } from 'react-router';
import { api, LIVE_MS, type Schemas, unwrap } from '../api/api';
import { useCan } from '../api/session';
import { useFilter } from '../ui/filters';
import { capped, number, optionsOf, sum } from '../ui/format';
import { Card, Figures, Loading, Page, Problem, SideBySide } from '../ui/page';
import { Empty } from '../ui/rows';
import { Attention } from './attention';
import { ByExpiry } from './by-expiry';

// The chart library loads while the figures are read, and they do not wait for it.
const chart = import('./activity-chart');
const ActivityChart = lazy(() => chart);

const PERIODS = ['hour', 'day', 'week'] as const;
export type Period = (typeof PERIODS)[number];
const CHART_HEIGHT = 260;

function Welcome() {
  const can = useCan();
  const { data } = useQuery({ queryKey: ['first item'], queryFn: () => unwrap(api.listItems({ limit: 1 })) });
  if (data?.data.length !== 0 || !can.warehouse) return null;
  return (
    <Card title="Start with your stock">
      <Group p="md" justify="space-between">
        <Text c="dimmed">
          There are no items yet. Import the stock file that you have, or add them one by one.
        </Text>
        <Group gap="xs">
          {can.admin && (
            <Button component={Link} to="/items" variant="default">
              Add items
            </Button>
          )}
          <Button component={Link} to="/imports">
            Import a file
          </Button>
        </Group>
      </Group>
    </Card>
  );
}

function Totals({
  overview: { counts, activity },
  period,
}: {
  overview: Schemas['Overview'];
  period: Period;
}) {
  const total = (key: 'held' | 'confirmed' | 'expired') => sum(activity, (span) => span[key]);
  const [held, paid] = [total('held'), total('confirmed')];
  // A hold from before the period may be paid within it.
  const conversion = held === 0 ? '–' : `${Math.min(100, Math.round((100 * paid) / held))}%`;
  return (
    <Figures
      of={[
        {
          label: 'Open holds',
          value: capped(counts.holds),
          hint: 'Waiting for payment',
          to: '/reservations?status=held',
        },
        {
          label: 'To ship',
          value: capped(counts.toShip),
          hint: 'Paid orders',
          to: '/reservations?status=confirmed',
        },
        { label: 'Conversion', value: conversion, hint: `${number(paid)} paid, ${number(held)} held` },
        {
          label: 'Expired',
          value: number(total('expired')),
          hint: `In the last ${period}`,
        },
      ]}
    />
  );
}

export default function OverviewPage() {
  const [chosen = 'day', choose] = useFilter('period', PERIODS);
  const { data, error } = useQuery({
    queryKey: ['overview', chosen],
    queryFn: async () => ({ period: chosen, overview: await unwrap(api.getOverview({ period: chosen })) }),
    placeholderData: keepPreviousData,
    refetchInterval: LIVE_MS,
  });
  return (
    <Page
      title="Overview"
      actions={
        <SegmentedControl
          aria-label="Period"
          value={chosen}
          onChange={choose}
          data={optionsOf(PERIODS)}
          withItemsBorders={false}
        />
      }
    >
      <Welcome />
      {data ? (
        <>
          <Problem error={error} />
          <Totals {...data} />
          <Card
            title={`Checkout in the last ${data.period}`}
            aside={
              !data.overview.activityComplete && (
                <Text c="dimmed">Some events wait for a worker to count them.</Text>
              )
            }
          >
            {data.overview.activity.some(({ held, confirmed, expired }) => held + confirmed + expired > 0) ? (
              <Stack p="md">
                <Suspense fallback={<Skeleton h={CHART_HEIGHT} />}>
                  <ActivityChart
                    activity={data.overview.activity}
                    period={data.period}
                    height={CHART_HEIGHT}
                  />
                </Suspense>
              </Stack>
            ) : (
              <Empty title="No activity" icon={IconChartLine}>
                Holds, payments and expiries are charted here.
              </Empty>
            )}
          </Card>
          <SideBySide>
            <Attention counts={data.overview.counts} />

            <ByExpiry units={data.overview.unitsByExpiry} />
          </SideBySide>
        </>
      ) : (
        <Loading error={error} />
      )}
    </Page>
  );
}
