import { startReceiver, webhookShows } from '../events/support.js';
import { Api, ok } from '../support/api.js';
import { button, dialog, field, MARKUP, row, shows, showsRows, startConsole, submit } from './browser.js';

const { api, db, open } = await startConsole();

test('a location is added and closed, and a new one cannot overwrite it', async () => {
  const page = await open('/locations');
  const form = await dialog(page, 'New location');
  await field(form, 'Name').fill(MARKUP);
  await field(form, 'Code').fill('main');
  await button(form, 'Save').click();
  await shows(form.getByRole('alert'), 'already a location');
  await field(form, 'Code').fill('shed');
  await submit(form, 'Save');

  await dialog(page, 'Edit', row(page, 'shed'));
  await form.getByLabel('Sell from this location').uncheck();
  await submit(form, 'Save');
  await shows(row(page, 'shed'), `${MARKUP} shed Not selling`);
});

test('a key is made once, shown once and revoked', async () => {
  const page = await open('/keys');
  const form = await dialog(page, 'New key');
  await field(form, 'Client').fill(MARKUP);
  await form.getByRole('radio', { name: 'Read' }).check();
  await button(form, 'Create').dblclick();
  const reader = new Api(api.url, await field(form, 'API key').inputValue());
  await button(form, 'Done').click();
  await showsRows(page, [`${MARKUP} Read`]);
  expect(await page.content()).not.toContain(reader.key);
  expect((await reader.get('/v1/items')).status).toBe(200);

  await submit(await dialog(page, 'Revoke'), 'Revoke');
  await showsRows(page, []);
  expect((await reader.get('/v1/items')).status).toBe(401);
});

test('a webhook is made, its dead delivery is found and sent again, and it is rotated and deleted', async () => {
  const receiver = await startReceiver(() => 500);
  try {
    await api.item('HOOKED', {}, 1);
    const page = await open('/webhooks');
    const form = await dialog(page, 'New webhook');
    await field(form, 'URL').fill(receiver.url);
    await field(form, 'Description').fill(MARKUP);
    await form.getByPlaceholder('All events').fill('held');
    await page.getByRole('option', { name: 'reservation.held' }).click();
    await field(form, 'URL').click();
    await button(form, 'Create').dblclick();
    const secret = await field(form, 'Signing secret').inputValue();
    const { data: webhooks } = await ok(api.get('/v1/webhooks'));
    expect(webhooks).toMatchObject([{ types: ['reservation.held'] }]);

    await api.hold({ HOOKED: 1 });
    await webhookShows(api, webhooks[0], { failingSince: expect.any(String) });
    await db.advance(4 * 86_400);
    await webhookShows(api, webhooks[0], { dead: 1 });
    // By now the first session has run out.
    const later = await open('/');
    await later.getByRole('link', { name: 'Dead webhook deliveries' }).click();
    await later.getByRole('link', { name: receiver.url }).click();
    await showsRows(later, [/reservation.held .* Dead .*500/]);
    receiver.answer = () => 200;
    await button(later, 'Retry all dead').dblclick();
    await showsRows(later, ['Delivered']);

    const rotation = await dialog(later, 'Rotate secret');
    await button(rotation, 'Rotate').dblclick();
    const rotated = await field(rotation, 'Signing secret').inputValue();
    expect([rotated.slice(0, 6), rotated === secret]).toEqual(['whsec_', false]);
    await button(rotation, 'Done').click();
    await submit(await dialog(later, 'Delete'), 'Delete');
    await shows(later.getByRole('main'), 'No webhooks yet');
  } finally {
    receiver.stop();
  }
});

test("revoking one's own key is questioned", async () => {
  const own = await api.as('admin', 'myself');
  const page = await open('/keys', { key: own.key });
  const form = await dialog(page, 'Revoke', row(page, 'myself'));
  await button(form, 'Revoke').click();
  await shows(form.getByRole('alert'), 'You are signed in with this key');
  expect((await own.get('/v1/items')).status).toBe(200);
});

test('a delivery that waits for its next attempt can be sent now, and a paused webhook does not claim to send', async () => {
  const receiver = await startReceiver(() => 500);
  try {
    const webhook = await ok(api.post('/v1/webhooks', { url: receiver.url, types: ['stock.adjusted'] }));
    await api.item('WAITED', {}, 1);
    await webhookShows(api, webhook, { failingSince: expect.any(String) });
    await db.query(
      `UPDATE stockhold.deliveries SET next_attempt_at = stockhold.clock() + interval '6 hours' WHERE status = 'pending'`,
    );
    const page = await open(`/webhooks/${webhook.id}`);
    await button(page, 'Send now').waitFor();
    receiver.answer = () => 200;
    await button(page, 'Send now').click();
    await webhookShows(api, webhook, { pending: 0 });
    await ok(api.patch(`/v1/webhooks/${webhook.id}`, { enabled: false }));
    await page.reload();
    await button(page, 'Queue again').click();
    await shows(page.getByRole('alert'), 'The webhook is paused');
  } finally {
    receiver.stop();
  }
});

test('a client is confined to a location that serves only those who name it, and its holds are ended', async () => {
  const trade = await api.as('checkout', 'trade');
  await ok(api.put('/v1/locations/cage', { name: 'Cage' }));
  await api.item('CRATE', {}, 2);
  await api.receive({ sku: 'CRATE', location: 'cage', delta: 5 });
  const hold = await trade.hold({ CRATE: 1 });
  const page = await open('/locations');
  const form = await dialog(page, 'Edit', row(page, 'Cage'));
  await form.getByLabel('Only to orders that name it').check();
  await submit(form, 'Save');
  await shows(row(page, 'Cage'), 'Only when named');

  await page.goto('/clients');
  await dialog(page, 'Edit', row(page, 'trade'));
  await form.getByLabel('Only at some locations').check();
  await form.getByLabel('Locations', { exact: true }).click();
  await page.getByRole('option', { name: 'Cage' }).click();
  await form.getByText('Edit trade').click();
  await field(form, 'Longest hold, in minutes').fill('10');
  await submit(form, 'Save');
  await shows(row(page, 'trade'), 'trade Cage 10 minutes');
  await submit(await dialog(page, 'End holds', row(page, 'trade')), 'End its holds');
  expect(await api.reservation(hold)).toMatchObject({ status: 'expired' });
  await page.goto('/items/view?sku=CRATE');
  await shows(page.getByRole('main'), 'Kept for orders that name its location 5');
});
