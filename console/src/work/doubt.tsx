import { Alert, Checkbox } from '@mantine/core';
import { number } from '../ui/format';

/** From here on, a figure is as likely to be a slip or a barcode. */
const IMPLAUSIBLE = 10_000;

/** Keeps its form from being saved until the user has vouched for each very large quantity. */
export function Doubt({ quantities }: { quantities: number[] }) {
  const doubted = new Set(quantities.filter((quantity) => quantity >= IMPLAUSIBLE));
  if (doubted.size === 0) return null;
  const label = `Yes, ${[...doubted].map(number).join(' and ')} units`;
  return (
    <Alert color="orange" title="That is a very large quantity. Is it right?">
      <Checkbox key={label} label={label} required />
    </Alert>
  );
}
