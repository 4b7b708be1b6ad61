/** Stock clients for each transport. A failure arrives as a result that has only `errors`. */

import { createClient as createSseClient } from 'graphql-sse';
import { createClient as createSocketClient } from 'graphql-ws';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { connectTo } from '../support/gateway.ts';
import { waitFor } from '../support/wait.ts';

export const STREAMING = ['WebSocket', 'SSE'];
export const TRANSPORTS = ['HTTP', ...STREAMING];

export function socketClient(url, token?) {
  return createSocketClient({
    url: url.replace(/^http/, 'ws'),
    webSocketImpl: WebSocket,
    retryAttempts: 0,
    connectionParams: token && { authorization: `Bearer ${token}` },
  });
}

function sseClient(url, token, onRefusal) {
  return createSseClient({
    url,
    retryAttempts: 0,
    headers: token && { authorization: `Bearer ${token}` },
    async fetchFn(...args: Parameters<typeof fetch>) {
      const response = await fetch(...args);
      if (!response.ok) onRefusal(await response.clone().json());
      return response;
    },
  });
}

/** Starts an operation on a client, and collects what comes. */
export function collect(client, payload) {
  const stream = { results: [] as Record<string, never>[], ended: false, failure: undefined };
  const stop = client.subscribe(payload, {
    next: (result) => stream.results.push(result),
    error(error) {
      if (Array.isArray(error)) stream.results.push({ errors: error } as never);
      else stream.failure = error;
      stream.ended = true;
    },
    complete: () => (stream.ended = true),
  });
  return Object.assign(stream, {
    stop,
    events: () => stream.results.flatMap(({ data }) => data?.['healthTransitioned'] ?? []),
    codes: () => stream.results.flatMap(codesOf),
  });
}

/** Starts an operation on a connection of its own, which is closed with the test. */
export function open(transport, url, payload, token?) {
  const client =
    transport === 'SSE'
      ? sseClient(url, token, (body) => stream.results.push(body))
      : socketClient(url, token);
  const stream = collect(client, payload);
  onTestFinished(() => stream.stop());
  return stream;
}

/** The first result of an operation. */
export async function ask(transport, url, payload, token?) {
  if (transport === 'HTTP') {
    const { data, errors } = await connectTo(url, token).request(payload.query, payload.variables);
    return { ...(data !== undefined && { data }), ...(errors && { errors }) };
  }
  const stream = open(transport, url, payload, token);
  await waitFor('a result', () => stream.ended, { intervalMs: 5 });
  return stream.results[0] ?? { failure: stream.failure };
}

export function codesOf({ errors = [] }): string[] {
  return errors.map((error) => error['extensions']['code']);
}
