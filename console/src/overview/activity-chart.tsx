import '@mantine/charts/styles.css';
import { AreaChart } from '@mantine/charts';
import type { Schemas } from '../api/api';
import { number } from '../ui/format';
import type { Period } from './overview.page';

const SERIES = [
  { name: 'held', label: 'Held', color: 'indigo.6' },
  { name: 'confirmed', label: 'Paid', color: 'teal.6' },
  { name: 'expired', label: 'Expired', color: 'orange.6' },
];

const COMPACT = new Intl.NumberFormat(undefined, { notation: 'compact' });

export default function ActivityChart({
  activity,
  period,
  height,
}: {
  activity: Schemas['Activity'][];
  period: Period;
  height: number;
}) {
  const times = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
  const days = new Intl.DateTimeFormat(undefined, { weekday: 'short', day: 'numeric' });
  const labelOf = (from: Date) => (period === 'week' ? `${days.format(from)}, ` : '') + times.format(from);
  return (
    <AreaChart
      h={height}
      data={activity.map((span) => ({ ...span, from: labelOf(new Date(span.from)) }))}
      dataKey="from"
      series={SERIES}
      curveType="monotone"
      withLegend
      legendProps={{ itemSorter: null }}
      withDots={false}
      tickLine="none"
      strokeDasharray={0}
      gridColor="var(--line)"
      fillOpacity={0.18}
      valueFormatter={number}
      xAxisProps={{ minTickGap: 48 }}
      yAxisProps={{
        allowDecimals: false,
        width: 44,
        tickFormatter: (value: number) => COMPACT.format(value),
      }}
      areaChartProps={{ title: 'Holds, payments and expiries over time' }}
    />
  );
}
