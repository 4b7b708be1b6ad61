// The source is a stand-in, so that time and the order of events are the test's to choose.
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Feeds, LINGER_MS, MAX_FEEDS } from '../../fleetpulse-backend/src/Feeds';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

function setUp() {
  const streams = [];
  let reads = 0;
  const source = {
    key: 'checkout',
    read: vi.fn(async () => ({ fleetGateway: { logCursor: `cursor-${(reads += 1)}` } })),
    follow: vi.fn(
      (after, onChange, signal) =>
        new Promise((end) => {
          streams.push({ after, onChange, signal, end });
          signal.addEventListener('abort', end);
        }),
    ),
  };
  const feeds = new Feeds({ warn() {} });
  function join(key = source.key) {
    const messages = [];
    const viewer = { send: (message) => messages.push(message), end() {} };
    return { messages, leave: feeds.join({ ...source, key }, viewer) };
  }
  return { source, streams, join };
}

it('subscribes from the cursor of the view, so that no change falls between them', async () => {
  const { streams, join } = setUp();

  join();
  await pass(0);

  expect(streams.map(({ after }) => after)).toEqual(['cursor-1']);
});

it('reads at once for a change, and once a second in a storm of them', async () => {
  const { source, streams, join } = setUp();
  join();
  await pass(2000);

  streams[0].onChange();
  await pass(0);
  expect(source.read).toHaveBeenCalledTimes(2);

  for (let count = 0; count < 300; count += 1) {
    streams[0].onChange();
    await pass(10);
  }
  expect(source.read).toHaveBeenCalledTimes(5);
});

it('reads again for a change that arrives during a read', async () => {
  const { source, streams, join } = setUp();
  join();
  await pass(0);
  const slow = Promise.withResolvers();
  source.read.mockReturnValueOnce(slow.promise);
  await pass(10_000);

  streams[0].onChange();
  await pass(2000);
  expect(source.read).toHaveBeenCalledTimes(2);
  slow.resolve({ fleetGateway: {} });
  await pass(1);

  expect(source.read).toHaveBeenCalledTimes(3);
});

it('gives a late viewer the present view with its age, at no cost', async () => {
  const { source, join } = setUp();
  join();
  await pass(7000);

  expect(join().messages).toMatchObject([{ ageMs: 7000, live: true }]);
  expect(source.read).toHaveBeenCalledOnce();
});

it('gives a late viewer the failure, and not the view from before it', async () => {
  const { source, join } = setUp();
  join();
  await pass(0);
  source.read.mockRejectedValue(new Error('down'));
  await pass(10_000);

  expect(join().messages).toEqual([{ problem: { name: 'Error', message: 'down' } }]);
});

it('resubscribes from a new view when the stream ends', async () => {
  const { streams, join } = setUp();
  const { messages } = join();
  await pass(2000);

  streams[0].end();
  await pass(10_001);

  expect(streams.map(({ after }) => after)).toEqual(['cursor-1', 'cursor-2']);
  expect(messages.at(-1).live).toBe(true);
});

it('polls, and says so, while the gateway refuses to stream', async () => {
  const { source, join } = setUp();
  source.follow.mockRejectedValue(new Error('Too many subscriptions'));
  const { messages } = join();

  await pass(35_000);

  expect(source.read).toHaveBeenCalledTimes(5);
  expect(messages.slice(1).map(({ live }) => live)).toEqual([false, false, false, false]);
});

it('stops reading and streaming soon after the last viewer leaves', async () => {
  const { source, streams, join } = setUp();
  join().leave();
  await pass(LINGER_MS - 1);
  join().leave();

  await pass(60_000);

  expect(source.read).toHaveBeenCalledOnce();
  expect(streams[0].signal.aborted).toBe(true);
});

it('refuses a view past its limit, and still admits viewers of the others', () => {
  const { join } = setUp();
  for (let count = 0; count < MAX_FEEDS; count += 1) join(`view-${count}`);

  expect(() => join('one more')).toThrow('already follows 500 different views');
  expect(() => join('view-0')).not.toThrow();
});
