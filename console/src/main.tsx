import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import './styles.css';
import { MantineProvider } from '@mantine/core';
import { Notifications, notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { RouterProvider } from 'react-router/dom';
import { queries } from './api/api';
import { disarmStrayScans } from './scan/keyboard';
import { sound } from './scan/verdict';
import { router } from './shell/router';
import { theme, variables } from './theme';

const { nonce } = document.querySelector<HTMLElement>('meta[name=csp-nonce]')!;
// Where the dialogs' scroll lock looks for it.
Object.assign(globalThis, { __webpack_nonce__: nonce });

disarmStrayScans(() => {
  sound('missed');
  notifications.show({
    message: 'That scan was not counted: nothing here takes scans.',
    color: 'red',
    withBorder: true,
  });
});

createRoot(document.getElementById('root')!).render(
  <MantineProvider
    theme={theme}
    cssVariablesResolver={variables}
    defaultColorScheme="auto"
    getStyleNonce={() => nonce}
  >
    <Notifications position="bottom-center" limit={3} />
    <QueryClientProvider client={queries}>
      <RouterProvider router={router} />
    </QueryClientProvider>
  </MantineProvider>,
);
