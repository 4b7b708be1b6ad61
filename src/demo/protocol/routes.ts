/** Answers one request as a read-only kube-apiserver would. */

import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import { pipeline } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { messageOf } from '../../model/errors.ts';
import { hexOf } from '../hash.ts';
import type { ApiServer, RequestCounts } from './api-server.ts';
import { AGGREGATED_TYPE, aggregatedDiscovery, legacyResources, legacyRoot } from './discovery.ts';
import { apiVersionOf, KINDS } from './kinds.ts';
import { getObject, listObjects, type List, type Read } from './reads.ts';
import { StatusError } from './status-error.ts';
import { serveWatch } from './watch.ts';

interface Exchange {
  server: ApiServer;
  request: Http2ServerRequest;
  response: Http2ServerResponse;
}

interface Route {
  counter: keyof RequestCounts;
  answer(): void;
}

const PIECE_LENGTH = 32 * 1024;
/** kube-apiserver's own threshold and level. */
const GZIP_FROM_LENGTH = 128 * 1024;
const GZIP_LEVEL = 1;
const CHECKS = ['ping', 'log', 'etcd', 'etcd-readiness', 'informer-sync', 'shutdown'];
const GROUP_VERSION_PATH = /^\/(?:api\/(v1)|apis\/([^/]+\/[^/]+))(?:\/(.+))?$/;
const RESOURCE_PATH = /^(?:namespaces\/([^/]+)\/(?!status$))?([^/]+)(?:\/([^/]+)(?:\/status)?)?$/;

export function serveRequest(exchange: Exchange): void {
  const { server, request, response } = exchange;
  try {
    const route = routeOf(exchange);
    if (route) server.counts[route.counter]++;
    if (server.mode === 'hang') return;
    if (request.headers.authorization !== `Bearer ${server.token}`) {
      throw new StatusError(401, 'Unauthorized');
    }
    if (request.method !== 'GET') throw new StatusError(405, 'a simulated cluster is read-only');
    if (!route) throw new StatusError(404, 'the server could not find the requested resource');
    route.answer();
  } catch (error) {
    const status = error instanceof StatusError ? error : new StatusError(500, messageOf(error));
    if (response.headersSent) response.destroy();
    else sendJson(response, status, status.code);
  }
}

function routeOf(exchange: Exchange): Route | undefined {
  const { server, request, response } = exchange;
  const { pathname, searchParams } = new URL(request.url, 'https://simulator');
  const path = pathname.replace(/\/$/, '');
  const first = path.slice(1);
  if (['readyz', 'livez', 'healthz'].includes(first)) {
    return { counter: 'probes', answer: () => sendHealth(exchange, first, searchParams) };
  }
  if (first === 'version') {
    return { counter: 'discovery', answer: () => sendJson(response, versionOf(server)) };
  }
  if (first === 'api' || first === 'apis') {
    return { counter: 'discovery', answer: () => sendRootDiscovery(exchange, first) };
  }
  const [, coreVersion, groupVersion = coreVersion, rest] = GROUP_VERSION_PATH.exec(path) ?? [];
  const kinds = server.served.filter((kind) => apiVersionOf(kind) === groupVersion);
  if (groupVersion === undefined || kinds.length === 0) return undefined;
  if (rest === undefined) {
    const answer = () => sendJson(response, legacyResources(kinds, groupVersion));
    return { counter: 'discovery', answer };
  }
  const [, namespace, plural, name] = RESOURCE_PATH.exec(rest) ?? [];
  const kind = kinds.find((each) => KINDS[each].plural === plural);
  const metadataOnly = request.headers.accept?.includes('as=PartialObjectMetadata') ?? false;
  return kind && readRoute(exchange, { kind, namespace, query: searchParams, metadataOnly }, name);
}

function readRoute({ server, response }: Exchange, read: Read, name: string | undefined): Route {
  const watches = ['true', '1'].includes(read.query.get('watch') ?? '');
  return {
    counter: name !== undefined ? 'gets' : watches ? 'watches' : 'lists',
    answer() {
      if (server.mode === 'notReady') throw new StatusError(500, 'etcdserver: request timed out');
      if (name !== undefined) sendJson(response, getObject(server.store, read, name));
      else if (watches) serveWatch(server, read, response);
      else sendList(response, listObjects(server.store, read));
    },
  };
}

function sendHealth({ server, response }: Exchange, name: string, query: URLSearchParams): void {
  const failing = server.mode === 'notReady';
  response.writeHead(failing ? 500 : 200, { 'content-type': 'text/plain; charset=utf-8' });
  if (!failing && !query.has('verbose')) {
    response.end('ok');
    return;
  }
  const lines = CHECKS.map((check) =>
    failing && check.startsWith('etcd') ? `[-]${check} failed: reason withheld` : `[+]${check} ok`,
  );
  response.end(`${lines.join('\n')}\n${name} check ${failing ? 'failed' : 'passed'}\n`);
}

function versionOf({ gitVersion }: ApiServer): object {
  const [major, minor] = gitVersion.slice(1).split('.');
  return { major, minor, gitVersion, platform: 'linux/amd64' };
}

function sendRootDiscovery({ server, request, response }: Exchange, root: string): void {
  if (!request.headers.accept?.includes(AGGREGATED_TYPE)) {
    sendJson(response, legacyRoot(server.served, root));
    return;
  }
  const etag = `"${hexOf(root + server.served.join())}"`;
  if (request.headers['if-none-match'] === etag) response.writeHead(304, { etag }).end();
  else {
    response.writeHead(200, { 'content-type': AGGREGATED_TYPE, etag });
    response.end(JSON.stringify(aggregatedDiscovery(server.served, root)));
  }
}

function sendJson(response: Http2ServerResponse, body: object, status = 200): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** In pieces, because a TLS connection keeps a buffer as large as its largest write. */
function sendList(response: Http2ServerResponse, list: List): void {
  const pieces = [...piecesOf(list)];
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  response.setHeader('content-type', 'application/json');
  if (length > GZIP_FROM_LENGTH && response.req.headers['accept-encoding']?.includes('gzip')) {
    response.setHeader('content-encoding', 'gzip');
    response.end(gzipSync(pieces.join(''), { level: GZIP_LEVEL }));
  } else {
    // It fails only when the client has gone.
    pipeline(pieces, response, () => {});
  }
}

function* piecesOf({ items, ...head }: List): Generator<string> {
  let piece = `${JSON.stringify(head).slice(0, -1)},"items":[`;
  for (const [index, item] of items.entries()) {
    if (piece.length > PIECE_LENGTH) {
      yield piece;
      piece = '';
    }
    piece += `${index === 0 ? '' : ','}${JSON.stringify(item)}`;
  }
  yield `${piece}]}`;
}
