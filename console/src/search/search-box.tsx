import { TextInput, type TextInputProps } from '@mantine/core';
import { useDebouncedCallback, useHotkeys } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useEffect, useRef } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { isSeparator, SEPARATOR } from '../scan/keyboard';
import { pathTo } from '../ui/links';

const PATH = '/search';

/** The one search for everything. It leads to its page as it is typed in. */
export function SearchBox(props: TextInputProps) {
  const navigate = useNavigate();
  const { pathname, search } = useLocation();
  const input = useRef<HTMLInputElement>(null);
  const go = (q: string) => {
    const isThere = location.pathname === PATH;
    if (isThere || q.trim()) void navigate(pathTo(PATH, { q }), { replace: isThere });
  };
  const goSoon = useDebouncedCallback(go, 250);
  useHotkeys([['mod+K', () => input.current?.focus()]], []);
  useEffect(() => {
    if (input.current && document.activeElement !== input.current)
      input.current.value = (pathname === PATH && new URLSearchParams(search).get('q')) || '';
  }, [pathname, search]);
  return (
    <TextInput
      {...props}
      ref={input}
      type="search"
      aria-label="Search orders, items, lots and barcodes"
      aria-keyshortcuts="Control+K"
      placeholder="Search"
      leftSection={<IconSearch size={16} />}
      maxLength={200}
      autoCapitalize="none"
      onFocus={(event) => event.currentTarget.select()}
      onChange={(event) => goSoon(event.currentTarget.value)}
      onKeyDown={(event) => {
        const box = event.currentTarget;
        if (isSeparator(event.nativeEvent)) {
          event.preventDefault();
          box.value += SEPARATOR;
        } else if (event.key === 'Enter') {
          goSoon.cancel();
          go(box.value);
          // So that the next scan replaces it.
          box.select();
        }
      }}
    />
  );
}
