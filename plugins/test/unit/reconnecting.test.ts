// The browser's reader against the backend's writer, over real HTTP, with time in the test's hands.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Feeds } from '../../fleetpulse-backend/src/Feeds';
import { STREAM_LIFETIME_MS, streamView } from '../../fleetpulse-backend/src/stream';
import { followView } from '../../fleetpulse/src/live/followView';

async function follow(answer?) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  const feeds = new Feeds({ warn() {} });
  const source = {
    key: 'checkout',
    read: async () => ({ fleetGateway: {} }),
    follow: (_after, _onChange, signal) => once(signal, 'abort'),
  };
  const state = { allowed: true, requests: 0, messages: [] };
  const server = createServer((_, response) => {
    state.requests += 1;
    if (answer) return answer(response);
    if (state.allowed) return streamView(feeds, source, response);
    const error = { name: 'NotAllowedError', message: 'No longer' };
    response
      .writeHead(403, { 'content-type': 'application/json' })
      .end(JSON.stringify({ error, response: { statusCode: 403 } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = new AbortController();
  onTestFinished(() => {
    stop.abort();
    feeds.close();
    server.close().closeAllConnections();
    vi.useRealTimers();
  });
  void followView(
    (signal) => fetch(`http://127.0.0.1:${server.address().port}`, { signal }),
    (message) => state.messages.push(message),
    stop.signal,
  );
  await until(() => state.messages.length === 1);
  return state;
}

/** Lets I/O happen between small steps of the clock. */
const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 10 });

/** Goes in steps of one poll, and lets each view arrive, until the stream has been opened again. */
async function outliveStream(state) {
  for (let passedMs = 0; passedMs < STREAM_LIFETIME_MS; passedMs += 10_000) {
    const before = state.messages.length;
    await vi.advanceTimersByTimeAsync(10_000);
    await until(() => state.messages.length > before);
  }
  await until(() => state.requests === 2);
}

it('renews a stream after a minute without showing a problem', async () => {
  const state = await follow();

  await outliveStream(state);

  expect(state.messages.filter(({ problem }) => problem)).toEqual([]);
});

it('notices within a minute that the permission was withdrawn', async () => {
  const state = await follow();
  state.allowed = false;

  await outliveStream(state);

  await until(() => state.messages.at(-1).problem);
  expect(state.messages.at(-1).problem).toEqual({ name: 'NotAllowedError', message: 'No longer' });
});

it.each([
  ["a proxy's sign-in page", 'text/html', '<!doctype html><title>Sign in</title>'],
  ['a stream that ends with no view', 'text/event-stream', ''],
])('takes %s for a problem, and not for a stream to renew', async (_, type, body) => {
  const state = await follow((response) =>
    response.writeHead(200, { 'content-type': type }).end(body),
  );

  expect(state.messages).toMatchObject([{ problem: { name: 'ServiceUnavailableError' } }]);
});
