import { OVERLOADED, WaitingLine } from '../../src/engine/waiting-line.js';
import { LargeBodies } from '../../src/hosts/server/large-bodies.js';
import { eventually } from '../support/service.js';

/** Each entry is a client, the lines of its commands, and how many it sends. */
function lineOf(...entries: [client: string, weight: number, count?: number][]) {
  const line = new WaitingLine();
  const refused: string[] = [];
  const send = (client: string, weight: number, count = 1, alone?: true) => {
    const command = { lines: { length: weight }, alone };
    const reject = (error) => refused.push(error === OVERLOADED ? client : error);
    for (let at = 0; at < count; at++) line.admit({ command, sender: { client }, weight, reject } as never);
  };
  for (const entry of entries) send(...entry);
  /** The next batch, as runs such as `3 × a:20`. */
  const take = () =>
    [...Map.groupBy(line.take(), (task) => `${task.sender.client}:${task.weight}`)]
      .map(([name, tasks]) => `${tasks.length} × ${name}`)
      .join(', ');
  const drain = () => {
    const batches = [];
    while (line.length > 0) batches.push(take());
    return batches;
  };
  return { line, refused, send, take, drain };
}

test('commands that fit in one batch keep their order', () => {
  const { line } = lineOf(['a', 3, 2], ['b', 600], ['a', 1]);
  expect(line.take().map((task) => task.weight)).toEqual([3, 3, 600, 1]);
});

test('a batch has at most 500 commands and 1,000 rows, and a heavier command goes alone', () => {
  expect(lineOf(['a', 1, 600]).drain()).toEqual(['500 × a:1', '100 × a:1']);
  expect(lineOf(['a', 300, 4]).drain()).toEqual(['3 × a:300', '1 × a:300']);
  expect(lineOf(['a', 5_000, 2]).drain()).toEqual(['1 × a:5000', '1 × a:5000']);
});

test('a client that comes last is in the next batch', () => {
  expect(lineOf(['flood', 1, 1_500], ['shop', 1, 40]).take()).toBe('460 × flood:1, 40 × shop:1');
});

test('clients get the same weight, whatever the size of their commands', () => {
  expect(lineOf(['a', 100, 30], ['b', 10, 300]).take()).toBe('5 × a:100, 50 × b:10');
});

test('a one-line cart does not wait for heavier ones of its own client', () => {
  expect(lineOf(['shop', 300, 100], ['shop', 1]).take()).toBe('3 × shop:300, 1 × shop:1');
});

test('small commands wait for one large one at most, and never starve the large', () => {
  const { send, take } = lineOf(['a', 5_000, 3], ['b', 5_000, 2]);
  const batches = Array.from({ length: 6 }, () => {
    send('a', 1);
    return take();
  });
  expect(batches).toEqual(['1 × a:1', '1 × a:5000', '2 × a:1', '1 × b:5000', '2 × a:1', '1 × a:5000']);
});

test('a command that must be alone is', () => {
  const { send, drain } = lineOf(['a', 1]);
  send('b', 2, 2, true);
  send('a', 1);
  expect(drain()).toEqual(['2 × a:1', '1 × b:2', '1 × b:2']);
});

test.each([
  ['commands', 1, 2_000],
  ['lines', 5_000, 10],
])('a line full of one client’s %s refuses that client alone', (_, weight, room) => {
  const { line, refused, send } = lineOf(['flood', weight, room + 2], ['shop', 1, 200]);
  expect([line.length, refused]).toEqual([room + 200, ['flood', 'flood']]);
  expect([line.isCrowdedFor('flood'), line.isCrowdedFor('shop')]).toEqual([true, false]);

  // A second flood gets an equal share, a third of the line.
  send('second', weight, room);
  expect(line.length).toBe(room + 200 + Math.ceil(room / 3));
});

test('large bodies are parsed a client at a time, and one with 32 MB waiting is refused', async () => {
  const bodies = new LargeBodies();
  const parsed: string[] = [];
  const send = (client: string) => bodies.admit(client, 2 * 1024 * 1024, () => parsed.push(client));
  const admitted = Array.from({ length: 17 }, () => send('flood'));
  expect([admitted.indexOf(false), send('shop')]).toEqual([16, true]);
  await eventually(() => expect(parsed).toHaveLength(17));
  expect(parsed.indexOf('shop')).toBe(1);
  expect(send('flood')).toBe(true);
});
