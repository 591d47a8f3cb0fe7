import type { Schemas } from '../api/api';
import { Bars } from '../ui/bars';
import { Card } from '../ui/page';
import { Empty } from '../ui/rows';

export function ByExpiry({ units }: { units: Schemas['UnitsByExpiry'] }) {
  const bars = [
    { label: 'Expired', value: units.expired, color: 'red' },
    { label: 'Within 30 days', value: units.within30, color: 'orange' },
    { label: '1 to 3 months', value: units.within90, color: 'yellow' },
    { label: '3 to 6 months', value: units.within180, color: 'indigo.3' },
    { label: '6 to 12 months', value: units.within365, color: 'indigo.4' },
    { label: 'Over a year', value: units.later, color: 'indigo.6' },
  ];
  return (
    <Card title="Units by time to expiry">
      {bars.some(({ value }) => value > 0) ? (
        <Bars of={bars} />
      ) : (
        <Empty title="No dated stock">Lots that have an expiry date are counted here.</Empty>
      )}
    </Card>
  );
}
