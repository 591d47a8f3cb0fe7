import { Box, Progress, Text } from '@mantine/core';
import { Fragment } from 'react';
import { number } from './format';

/** A small bar chart that reads as a list. The longest bar is the largest value, unless `whole` is given. */
export function Bars({
  of,
  whole,
}: {
  of: { label: string; value: number; color: string }[];
  whole?: number;
}) {
  const most = Math.max(1, whole ?? 0, ...of.map(({ value }) => value));
  return (
    <Box component="dl" className="bars">
      {of.map(({ label, value, color }) => (
        <Fragment key={label}>
          <Text component="dt" c="dimmed">
            {label}
          </Text>
          <dd>
            <Progress
              aria-hidden
              value={value && Math.max(2, (100 * value) / most)}
              color={color}
              size="lg"
              radius="sm"
              bg="var(--page)"
            />
            <Text ta="right">{number(value)}</Text>
          </dd>
        </Fragment>
      ))}
    </Box>
  );
}
