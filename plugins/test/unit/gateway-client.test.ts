// The server is a stand-in for answers that a working gateway does not give.
import { ConfigReader } from '@backstage/config';
import { loadConfigSchema } from '@backstage/config-loader';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished, vi } from 'vitest';
import { changes, clusterList, GatewayClient } from '../../fleetpulse-node/src';

const clientOf = (fleetpulse) => GatewayClient.fromConfig(new ConfigReader({ fleetpulse }));

async function answering(status, body, headers = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.headers);
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/graphql`;
  return { requests, client: clientOf({ url, token: 'hunter2\r\n' }) };
}

it('sends its token without the line ending of the file that it came from', async () => {
  const { client, requests } = await answering(200, '{"data":{"clusters":{}}}');

  expect(await client.request(clusterList, {})).toEqual({ clusters: {} });
  expect(requests[0].authorization).toBe('Bearer hunter2');
});

it.each([
  ['a refused token', 401, '{"errors":[{"message":"No"}]}', 'Check fleetpulse.token'],
  ['a partial answer', 200, '{"data":{"a":null},"errors":[{"message":"No log"}]}', 'No log'],
  ['a web page', 200, '<!doctype html>', 'fleetpulse.url ends in /graphql'],
  ["a proxy's error", 502, 'Bad Gateway', 'HTTP 502'],
  ['a redirect', 307, '', 'HTTP 307'],
])('takes %s for an outage', async (_, status, body, message) => {
  const { client } = await answering(status, body, { location: '/elsewhere' });

  await expect(client.request(clusterList, {})).rejects.toMatchObject({
    name: 'ServiceUnavailableError',
    message: expect.stringContaining(message),
  });
});

it('fails a subscription that the gateway refuses inside the stream', async () => {
  const body = ':\r\n\r\nevent: next\r\ndata: {"errors":[{"message":"Cursor expired"}]}\r\n\r\n';
  const { client } = await answering(200, body, { 'content-type': 'text/event-stream' });

  const events = client.subscribe(changes, { after: 'old' }, new AbortController().signal);

  await expect(events.next()).rejects.toThrow('Cursor expired');
});

it('keeps a quiet stream while comments arrive, and fails it when they stop', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  // In place of a socket, so that what is written has arrived before the clock moves.
  let stream;
  const body = new ReadableStream({ start: (controller) => (stream = controller) });
  const fetching = vi.spyOn(globalThis, 'fetch').mockImplementation(async (_, { signal }) => {
    signal.addEventListener('abort', () => stream.error(signal.reason));
    return new Response(body);
  });
  onTestFinished(() => fetching.mockRestore());
  const ended = vi.fn();
  clientOf({ url: 'http://gateway.invalid/graphql' })
    .subscribe(changes, { after: 'now' }, new AbortController().signal)
    .next()
    .then(ended, ended);

  for (let beat = 0; beat < 10; beat += 1) {
    await vi.advanceTimersByTimeAsync(10_000);
    stream.enqueue(new TextEncoder().encode(':\n\n'));
  }
  expect(ended).not.toHaveBeenCalled();

  await vi.advanceTimersByTimeAsync(31_000);
  expect(ended.mock.lastCall?.[0].message).toContain('sent nothing for 30 s');
});

it.each([
  [{}, 'fleetpulse.url'],
  [{ url: 'localhost:4000' }, 'fleetpulse.url must be an http or https URL'],
  [{ url: 'http://me:hunter2@127.0.0.1/graphql' }, 'without credentials'],
  [{ url: 'http://127.0.0.1/graphql', token: 'Bearer hunter2' }, 'fleetpulse.token must be'],
])('refuses the configuration %j', (config, message) => {
  expect(() => clientOf(config)).toThrow(message);
  expect(() => clientOf(config)).not.toThrow('hunter2');
});

it('marks the token secret in the schema that Backstage loads for the backend', async () => {
  const schema = await loadConfigSchema({
    dependencies: [],
    packagePaths: [new URL('../../fleetpulse-backend/package.json', import.meta.url).pathname],
  });
  const data = { fleetpulse: { url: 'http://127.0.0.1/graphql', token: 'hunter2' } };
  // Backstage's own required keys are absent.
  const options = { ignoreSchemaErrors: true };
  const visible = (visibility) =>
    schema.process([{ context: 'test', data }], { ...options, visibility: [visibility] })[0].data
      .fleetpulse;

  expect(visible('secret')).toEqual({ token: 'hunter2' });
  expect(visible('frontend')).toBeUndefined();
});
