import { Badge, Group, Text } from '@mantine/core';
import { IconChevronRight, IconCircleCheck } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { api, LIVE_MS, type Schemas, unwrap } from '../api/api';
import { useCan } from '../api/session';
import { capped, sum } from '../ui/format';
import { Card } from '../ui/page';
import { Empty } from '../ui/rows';

export function Attention({ counts }: { counts: Schemas['OverviewCounts'] }) {
  const { data: dead = 0 } = useQuery({
    queryKey: ['dead deliveries'],
    queryFn: async () =>
      sum((await unwrap(api.listWebhooks({ limit: 1_000 }))).data, (webhook) => webhook.dead),
    enabled: useCan().admin,
    refetchInterval: 6 * LIVE_MS,
  });
  const matters = [
    {
      label: 'Items that owe units to orders',
      count: counts.shortItems,
      to: '/items?attention=short',
      color: 'red',
    },
    { label: 'Dead webhook deliveries', count: dead, to: '/webhooks', color: 'red' },
    { label: 'Items that are sold out', count: counts.outItems, to: '/items?attention=out', color: 'red' },
    {
      label: 'Items that are running low',
      count: counts.lowItems,
      to: '/items?attention=low',
      color: 'orange',
    },
    {
      label: 'Items waiting in quarantine',
      count: counts.quarantineItems,
      to: '/items?attention=quarantine',
      color: 'orange',
    },
    {
      label: 'Expired and short-dated lots',
      count: counts.shortDatedLots,
      to: '/lots?view=short_dated',
      color: 'orange',
    },
  ].filter(({ count }) => count > 0);
  return (
    <Card title="Needs attention">
      {matters.length === 0 && (
        <Empty title="All is well" icon={IconCircleCheck}>
          No shortfalls, low stock or short-dated lots.
        </Empty>
      )}
      {matters.map(({ label, count, to, color }) => (
        <Group
          key={to}
          className="tile"
          px="md"
          py={14}
          wrap="nowrap"
          gap="sm"
          renderRoot={(props: object) => <Link to={to} {...props} />}
        >
          <Text flex={1}>{label}</Text>
          <Badge color={color}>{capped(count)}</Badge>
          <IconChevronRight size={16} opacity={0.5} />
        </Group>
      ))}
    </Card>
  );
}
