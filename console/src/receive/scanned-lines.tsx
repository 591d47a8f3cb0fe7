import { Alert, Anchor, Box } from '@mantine/core';
import { useLocations, useToday } from '../api/lookups';
import { Scanner } from '../scan/scanner';
import { Card } from '../ui/page';
import { Doubt } from '../work/doubt';
import { useDraft } from '../work/draft';
import { Lines } from './lines';
import { type Line, withPack } from './receipt';

export const useLines = () => useDraft<Line[]>('lines', []);

interface Props {
  location: string;
  suggested?: string;
  /** The items that are expected, and how a pack is added, if not all are welcome. */
  among?: string[];
  add?: typeof withPack;
}

/** The packs of a delivery to `location`, as they are scanned in. They are in the draft: see `useLines`. */
export function ScannedLines({ location, suggested, among, add = withPack }: Props) {
  const [lines, setLines, latest] = useLines();
  const today = useToday()(location);
  const place = useLocations().data?.find(({ code }) => code === location);
  const [last] = lines;
  return (
    <>
      {place?.sellable === false && (
        <Alert color="orange">
          {place.name || location} does not sell. What you receive there is not on sale.
        </Alert>
      )}
      <Card>
        <Box p="md">
          <Scanner
            suggested={suggested}
            among={among}
            onPack={(pack) => {
              const [next, verdict] = add(latest(), pack, today);
              setLines(next);
              return verdict;
            }}
            // Many boxes carry the lot or serial number as a barcode of its own.
            remedy={({ code }, dismiss) =>
              last?.tracking !== 'none' &&
              last?.lot === '' && (
                <Anchor
                  component="button"
                  type="button"
                  onClick={() => {
                    setLines(lines.with(0, { ...last, lot: code }));
                    dismiss();
                  }}
                >
                  Use it as the lot of {last.sku}
                </Anchor>
              )
            }
          />
        </Box>
        <Lines lines={lines} today={today} onChange={setLines} />
      </Card>
      <Doubt quantities={lines.map(({ quantity }) => Number(quantity))} />
    </>
  );
}
