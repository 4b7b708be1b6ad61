import { once } from 'node:events';
import { createServer, request as forward } from 'node:https';
import { freePort } from './processes.ts';

/**
 * An HTTP/1.1 proxy for a real API server, which cannot itself be told to answer 429 or 410. While
 * it is refusing, probes pass, and open watches are ended so that they have to ask again.
 */
export async function startSurlyProxy(plane) {
  const watches = new Set<() => void>();
  let refusal: number | undefined;
  let onlyWatches = false;
  let refused = 0;
  const server = createServer(await plane.authority.issueServer(), (request, response) => {
    const { url = '', method, headers } = request;
    const watching = /[?&]watch=/.test(url);
    if (refusal && (onlyWatches ? watching : !url.startsWith('/readyz'))) {
      refused++;
      response.writeHead(refusal, {
        'content-type': 'application/json',
        'retry-after': '1',
      });
      response.end(JSON.stringify({ kind: 'Status', code: refusal }));
      return;
    }
    const upstream = forward(plane.url + url, { method, headers, ca: plane.ca }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.on('error', () => response.destroy()).pipe(response);
    });
    const end = () => response.destroy();
    if (watching) watches.add(end);
    response.on('close', () => {
      watches.delete(end);
      upstream.destroy();
    });
    request.pipe(upstream.on('error', end));
  });
  const port = await freePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `https://127.0.0.1:${port}`,
    refused: () => refused,
    refuseWith(status?: number, what = status === 410 ? 'watches' : 'reads') {
      onlyWatches = what === 'watches';
      refusal = status;
      if (status) for (const end of watches) end();
    },
    close() {
      server.close().closeAllConnections();
    },
  };
}
