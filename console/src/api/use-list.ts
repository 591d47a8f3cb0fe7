import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useLocation, useNavigate } from 'react-router';
import { LIVE_MS, type Page, type Result, unwrap } from './api';

interface Options {
  limit?: number;
  refetchInterval?: number;
}

/** One page of a list, as live as the figures above it. Its cursors are in the browser's history, so Back returns to it. */
export function useList<Filters extends object, Row>(
  name: string,
  read: (
    query: NoInfer<Filters> & { cursor?: string; limit: number },
    options: { signal: AbortSignal },
  ) => Promise<Result<Page<Row>>>,
  filters: Filters,
  { limit = 50, refetchInterval = LIVE_MS }: Options = {},
) {
  const location = useLocation();
  const navigate = useNavigate();
  const trails = (location.state ?? {}) as Record<string, string[] | undefined>;
  const id = JSON.stringify([name, filters]);
  const trail = trails[id] ?? [];
  const query = { ...filters, cursor: trail.at(-1), limit };
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: [name, query],
    queryFn: ({ signal }) => unwrap(read(query, { signal })),
    placeholderData: keepPreviousData,
    refetchInterval,
  });
  const turnTo = (cursors: string[]) => () => {
    void navigate(location, {
      replace: true,
      preventScrollReset: limit < 50,
      state: { ...trails, [id]: cursors },
    });
  };
  return {
    rows: data?.data,
    error,
    stale: isPlaceholderData,
    previous: trail.length > 0 ? turnTo(trail.slice(0, -1)) : undefined,
    next: data?.nextCursor ? turnTo([...trail, data.nextCursor]) : undefined,
  };
}
