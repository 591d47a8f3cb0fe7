import { Inventory1799020800000 } from './1799020800000-inventory.js';
import { Imports1799020800001 } from './1799020800001-imports.js';
import { Events1799020800002 } from './1799020800002-events.js';
import { Sessions1799020800003 } from './1799020800003-sessions.js';
import { ServerSettings1799020800010 } from './1799020800010-server-settings.js';
import { WebhookBacklog1799020800012 } from './1799020800012-webhook-backlog.js';
import { ImportCauses1799020800020 } from './1799020800020-import-causes.js';
import { Store1799020800030 } from './1799020800030-store.js';
import { Catalogue1799020800041 } from './1799020800041-catalogue.js';
import { Customers1799020800040 } from './1799020800040-customers.js';
import { Reports1799020800042 } from './1799020800042-reports.js';
import { Incoming1799020800043 } from './1799020800043-incoming.js';
import { Fence1799020800044 } from './1799020800044-fence.js';
import { Totals1799020800045 } from './1799020800045-totals.js';
import { SerialBatches1799020800046 } from './1799020800046-serial-batches.js';

export const MIGRATIONS = [
  Inventory1799020800000,
  Imports1799020800001,
  Events1799020800002,
  Sessions1799020800003,
  ServerSettings1799020800010,
  WebhookBacklog1799020800012,
  ImportCauses1799020800020,
  Store1799020800030,
  Catalogue1799020800041,
  Customers1799020800040,
  Reports1799020800042,
  Incoming1799020800043,
  Fence1799020800044,
  Totals1799020800045,
  SerialBatches1799020800046,
];
