import { Badge, Text } from '@mantine/core';
import { useEffect, useState } from 'react';
import { useToday } from '../api/lookups';
import { now } from '../api/session';
import { counted, DAY_MS, sentence } from './format';

const COLOURS = {
  teal: ['active', 'fulfilled', 'till_sale', 'received', 'completed', 'delivered', 'in_stock', 'sellable'],
  indigo: ['confirmed', 'running', 'queued', 'pending', 'open', 'in_transit'],
  orange: ['held', 'low', 'quarantined', 'short_dated', 'backordered', 'paid_late', 'paused', 'overdue'],
  red: ['recalled', 'sold_out', 'short', 'dead', 'failed', 'failing', 'past_expiry', 'lacking', 'refund_due'],
};

export function Status({ of }: { of: string }) {
  const [colour = 'gray'] = Object.entries(COLOURS).find(([, statuses]) => statuses.includes(of)) ?? [];
  return <Badge color={colour}>{sentence(of)}</Badge>;
}

/** A month by itself stands for its last day. */
export function daysUntil(date: string, today: string): number {
  const [year, month, day] = date.split('-').map(Number) as [number, number, number?];
  const instant = day === undefined ? Date.UTC(year, month, 0) : Date.UTC(year, month - 1, day);
  return Math.round((instant - Date.parse(today)) / DAY_MS);
}

export const timeToExpiry = (days: number): string =>
  days < 0 ? `${counted(-days, 'day')} ago` : days === 0 ? 'Today' : `In ${counted(days, 'day')}`;

/** By the day `at` a location, unless the service has given `daysLeft`. */
export function Expiry({ on, at, daysLeft }: { on: string | null; at?: string; daysLeft?: number | null }) {
  const today = useToday()(at);
  if (on === null) return null;
  const days = daysLeft ?? daysUntil(on, today);
  return (
    <>
      {on}
      {days <= 90 && (
        <Text size="xs" c={days <= 30 ? 'var(--mantine-color-red-text)' : 'dimmed'}>
          {timeToExpiry(days)}
        </Text>
      )}
    </>
  );
}

export function Countdown({ to }: { to: string }) {
  const [time, setTime] = useState(now);
  useEffect(() => {
    const timer = setInterval(() => setTime(now()), 500);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.ceil((Date.parse(to) - time) / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return (
    <Text
      span
      inherit
      role="timer"
      c={seconds < 60 ? 'var(--mantine-color-red-text)' : undefined}
      style={{ fontVariantNumeric: 'tabular-nums' }}
    >
      {hours > 0 ? `${hours} h ${minutes} min` : `${minutes}:${String(seconds % 60).padStart(2, '0')}`}
    </Text>
  );
}
