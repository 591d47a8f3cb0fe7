import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api, refusalOf, unwrap } from '../api/api';
import { useLocations } from '../api/lookups';
import { useIsSent } from '../work/draft';
import { type Options, queryOf } from './options';
import { bytesOf, type StoredFile } from './stored-file';

/** A dry run, made again whenever the file, an option or the locations change. */
export function useCheck(file: StoredFile, wanted: Options) {
  const [options] = useDebouncedValue(wanted, 300);
  const { data: locations } = useLocations();
  const isSent = useIsSent();
  const query = queryOf(options, file.name);
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['dry run', file, query, locations],
    queryFn: async ({ signal }) =>
      unwrap(api.createImport(await bytesOf(file), { ...query, dryRun: true }, { signal })),
    enabled: options.mode !== undefined && locations !== undefined && !isSent,
    placeholderData: keepPreviousData,
    staleTime: 'static',
    gcTime: 0,
  });
  const refusal = refusalOf(error);
  const unreadable = refusal?.code === 'invalid_file' ? refusal.problems : undefined;
  return {
    found: data,
    problems: unreadable ?? data?.problems ?? [],
    error: unreadable ? null : error,
    checking: isFetching || options !== wanted,
    again: () => void refetch(),
  };
}
