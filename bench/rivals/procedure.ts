import { oneCall } from './one-call.js';
import { serveRival } from './rival.js';

await serveRival({
  reserve: await oneCall(`
    UPDATE stock SET held = held + _quantity WHERE sku = _sku AND on_hand - held - committed >= _quantity;
    IF NOT FOUND THEN RAISE 'insufficient_stock'; END IF;`),
});
