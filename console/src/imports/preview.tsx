import { NativeSelect, SimpleGrid } from '@mantine/core';
import type { Schemas } from '../api/api';
import { LocationSelect } from '../ui/fields';
import { counted } from '../ui/format';
import { Card } from '../ui/page';
import { Rows } from '../ui/rows';
import { Changes, REMARK_COLUMNS, Summary } from './findings';

const MEANINGS: Record<NonNullable<Schemas['ImportColumn']['field']> | 'ignore', string> = {
  status: 'Lot status',
  uncommitted: 'On hand less paid orders',
  unavailable: 'Not for sale',
  committed: 'Sold in the other system',
  difference: 'Difference from the books',
  ignore: 'Ignored',
  sku: 'SKU',
  name: 'Name',
  location: 'Location',
  bin: 'Bin',
  lot: 'Lot or serial number',
  expires_on: 'Expiry date',
  on_hand: 'On hand',
  available: 'Available',
  as_of: 'Counted at',
};

const GRID = { cols: { base: 2, sm: 4 }, p: 'md', style: { alignItems: 'end' } };

interface Props {
  of: Schemas['Import'];
  onMap: (option: 'column' | 'locationMap', name: string, meaning: string) => void;
}

const Remarks = ({ noun, count, rows }: { noun: string; count: number; rows: Schemas['ImportRemark'][] }) =>
  count > 0 && (
    <Card title={counted(count, noun)}>
      <Rows rows={rows} pageSize={10} keyOf={(_row, at) => at} columns={REMARK_COLUMNS} />
    </Card>
  );

export function Preview({ of: found, onMap }: Props) {
  return (
    <>
      <Summary of={found} />
      <Remarks noun="problem" count={found.problemCount} rows={found.problems} />
      <Card title="How the columns were understood">
        <SimpleGrid {...GRID}>
          {found.columns.map(
            ({ heading, field, location }, at) =>
              heading && (
                <NativeSelect
                  key={at}
                  label={heading}
                  description={location && `At ${location}`}
                  data={Object.entries(MEANINGS).map(([value, label]) => ({ value, label }))}
                  value={field ?? 'ignore'}
                  variant={field ? 'default' : 'filled'}
                  onChange={({ currentTarget: { value } }) =>
                    onMap(
                      'column',
                      heading,
                      location && (value === 'on_hand' || value === 'available')
                        ? `${value}@${location}`
                        : value,
                    )
                  }
                />
              ),
          )}
        </SimpleGrid>
      </Card>
      {found.locations.length > 0 && (
        <Card title="The file's locations">
          <SimpleGrid {...GRID}>
            {found.locations.map(({ name, code }) => (
              <LocationSelect
                key={name}
                label={name}
                none={code ? undefined : 'Unknown: choose one'}
                error={!code}
                value={code ?? ''}
                onChange={(event) => onMap('locationMap', name, event.currentTarget.value)}
              />
            ))}
          </SimpleGrid>
        </Card>
      )}
      <Changes of={found} />
      <Remarks noun="note" count={found.noteCount} rows={found.notes} />
    </>
  );
}
