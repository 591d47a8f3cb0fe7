import { Group, Text } from '@mantine/core';
import logo from './logo.svg';

export const Brand = () => (
  <Group gap="xs">
    <img src={logo} alt="" width={26} height={26} />
    <Text size="md" fw={650}>
      Stockhold
    </Text>
  </Group>
);
