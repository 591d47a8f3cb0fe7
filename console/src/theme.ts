import { createTheme, type CSSVariablesResolver } from '@mantine/core';

export const theme = createTheme({
  primaryColor: 'indigo',
  primaryShade: { light: 7, dark: 6 },
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  fontFamily: 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif',
  headings: {
    fontWeight: '600',
    sizes: { h1: { fontSize: '1.375rem' }, h2: { fontSize: '0.9375rem' }, h3: { fontSize: '0.875rem' } },
  },
  components: {
    Anchor: { defaultProps: { inherit: true } },
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 600, fz: 'xs', lts: 0 } },
    Button: { defaultProps: { fw: 500 } },
    Paper: { defaultProps: { radius: 'lg' } },
    Text: { defaultProps: { size: 'sm' } },
  },
});

/** The library's own dimmed text is too faint for WCAG AA. */
export const variables: CSSVariablesResolver = () => ({
  variables: {},
  light: { '--mantine-color-dimmed': '#646b75', '--page': '#f6f7f9', '--line': '#e5e7eb' },
  dark: { '--mantine-color-dimmed': '#a1a5ad', '--page': '#1a1a1c', '--line': '#37383c' },
});
