import {
  type Icon,
  IconBarcode,
  IconBox,
  IconBuildingWarehouse,
  IconCalendarStats,
  IconChecklist,
  IconFileImport,
  IconHistory,
  IconKey,
  IconLayoutDashboard,
  IconShoppingCart,
  IconStack2,
  IconTruckDelivery,
  IconUsers,
  IconWebhook,
} from '@tabler/icons-react';
import type { ComponentType } from 'react';
import type { Need } from '../api/session';

type Load = () => Promise<{ default: ComponentType }>;

export interface Section {
  path: string;
  label: string;
  icon: Icon;
  group: string;
  needs?: Need;
  page: Load;
  detail?: [path: string, page: Load];
}

export const SECTIONS: Section[] = [
  {
    path: '/',
    label: 'Overview',
    icon: IconLayoutDashboard,
    group: '',
    page: () => import('../overview/overview.page'),
  },
  {
    path: '/reservations',
    label: 'Reservations',
    icon: IconShoppingCart,
    group: '',
    page: () => import('../reservations/reservations.page'),
    detail: [':id', () => import('../reservations/reservation.page')],
  },
  {
    path: '/items',
    label: 'Items',
    icon: IconBox,
    group: '',
    page: () => import('../items/items.page'),
    detail: ['view', () => import('../items/item.page')],
  },
  {
    path: '/lots',
    label: 'Lots',
    icon: IconStack2,
    group: '',
    page: () => import('../lots/lots.page'),
    detail: ['view', () => import('../lots/lot.page')],
  },
  {
    path: '/ledger',
    label: 'Ledger',
    icon: IconHistory,
    group: '',
    page: () => import('../ledger/ledger.page'),
  },
  {
    path: '/month-end',
    label: 'Month end',
    icon: IconCalendarStats,
    group: '',
    page: () => import('../ledger/month-end.page'),
  },
  {
    path: '/receive',
    label: 'Receive',
    icon: IconBarcode,
    group: 'Warehouse',
    needs: 'warehouse',
    page: () => import('../receive/receive.page'),
  },
  {
    path: '/incoming',
    label: 'Incoming',
    icon: IconTruckDelivery,
    group: 'Warehouse',
    page: () => import('../incoming/incoming.page'),
    detail: [':id', () => import('../incoming/delivery.page')],
  },
  {
    path: '/picking',
    label: 'Pick list',
    icon: IconChecklist,
    group: 'Warehouse',
    page: () => import('../picking/picking.page'),
    detail: ['wave', () => import('../picking/wave.page')],
  },
  {
    path: '/imports',
    label: 'Import',
    icon: IconFileImport,
    group: 'Warehouse',
    needs: 'warehouse',
    page: () => import('../imports/imports.page'),
    detail: [':id', () => import('../imports/import.page')],
  },
  {
    path: '/locations',
    label: 'Locations',
    icon: IconBuildingWarehouse,
    group: 'Settings',
    page: () => import('../settings/locations.page'),
  },
  {
    path: '/webhooks',
    label: 'Webhooks',
    icon: IconWebhook,
    group: 'Settings',
    needs: 'admin',
    page: () => import('../settings/webhooks.page'),
    detail: [':id', () => import('../settings/webhook.page')],
  },
  {
    path: '/clients',
    label: 'Clients',
    icon: IconUsers,
    group: 'Settings',
    needs: 'admin',
    page: () => import('../settings/clients.page'),
  },
  {
    path: '/keys',
    label: 'API keys',
    icon: IconKey,
    group: 'Settings',
    needs: 'admin',
    page: () => import('../settings/keys.page'),
  },
];
