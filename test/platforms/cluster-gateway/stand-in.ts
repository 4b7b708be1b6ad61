/**
 * cluster-gateway has no package to install, so this stands in for its API: discovery, the list,
 * `health` and `proxy`. A real hub aggregates it, and it proxies to real members.
 */

import { once } from 'node:events';
import { createServer, request as httpsRequest } from 'node:https';
import { json } from 'node:stream/consumers';
import { freePort } from '../../support/processes.ts';

const [GROUP, VERSION] = ['cluster.core.oam.dev', 'v1alpha1'];
const API = `${GROUP}/${VERSION}`;
const ROUTE = /^\/clustergateways\/([^/]+)(?:\/(health|proxy)(\/.*)?)?$/;

export interface Member {
  url: string;
  ca: string;
  token: string;
  status?: { healthy: boolean; healthyReason?: string };
  /** Answers `/healthz` in the member's place. */
  healthz?: 'hang' | { status: number; body: string };
  /** Fails `health`, with the credential in the message, as a careless server might. */
  healthFails?: boolean;
}

export async function startStandIn(hub) {
  const members = new Map<string, Member>();
  /** The bodies that were put, and each request whose answer held credentials. */
  const seen = { puts: [] as unknown[], withCredentials: [] as string[], healthz: 0 };

  function objectOf(name, request) {
    const { token, status = { healthy: false } } = members.get(name);
    const metadata = { name, labels: { via: 'gateway' } };
    if (request.headers.accept?.includes('as=PartialObjectMetadata')) return { metadata };
    seen.withCredentials.push(`${request.method} ${request.url}`);
    const credential = { type: 'ServiceAccountToken', serviceAccountToken: token };
    return {
      apiVersion: API,
      kind: 'ClusterGateway',
      metadata,
      spec: { access: { credential } },
      status,
    };
  }

  function proxy(member, path, request, response) {
    if (path === '/healthz') {
      seen.healthz++;
      if (member.healthz === 'hang') return;
      if (member.healthz)
        return void response.writeHead(member.healthz.status).end(member.healthz.body);
    }
    const headers = {
      accept: request.headers.accept ?? '*/*',
      authorization: `Bearer ${member.token}`,
    };
    const upstream = httpsRequest(member.url + path, { ca: member.ca, headers }, (answer) => {
      response.writeHead(answer.statusCode, {
        'content-type': answer.headers['content-type'] ?? '',
      });
      response.flushHeaders();
      answer.on('error', () => response.destroy()).pipe(response);
    });
    upstream.on('error', () =>
      response.headersSent
        ? response.destroy()
        : fail(response, 500, 'dial tcp: connection refused'),
    );
    response.on('close', () => upstream.destroy());
    upstream.end();
  }

  async function route(request, response) {
    const { pathname, search } = new URL(request.url, 'https://127.0.0.1');
    const path = pathname.replace(`/apis/${API}`, '');
    if (path === '') return send(response, 200, discovery());
    if (path === '/clustergateways') {
      const items = [...members.keys()].map((name) => objectOf(name, request));
      return send(response, 200, { kind: 'ClusterGatewayList', metadata: {}, items });
    }
    const [, name, subresource, rest] = ROUTE.exec(path) ?? [];
    const member = members.get(name);
    if (!member) return fail(response, 404, 'not found');
    if (subresource === 'proxy') return proxy(member, rest + search, request, response);
    if (subresource && member.healthFails) return fail(response, 500, `bad token ${member.token}`);
    if (request.method === 'PUT') {
      const body = await json(request);
      seen.puts.push(body);
      member.status = body.status;
    }
    return send(response, 200, objectOf(name, request));
  }

  const port = await freePort();
  const server = createServer(await hub.authority.issueServer(), (request, response) => {
    route(request, response).catch(() => response.destroy());
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  await hub.apply({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'gateway', namespace: 'default' },
    spec: { type: 'ExternalName', externalName: '127.0.0.1' },
  });
  await hub.apply({
    apiVersion: 'apiregistration.k8s.io/v1',
    kind: 'APIService',
    metadata: { name: `${VERSION}.${GROUP}` },
    spec: {
      group: GROUP,
      version: VERSION,
      groupPriorityMinimum: 2000,
      versionPriority: 10,
      insecureSkipTLSVerify: true,
      service: { name: 'gateway', namespace: 'default', port },
    },
  });
  return {
    members,
    seen,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function discovery() {
  const resource = (name, verbs) => ({
    name,
    singularName: '',
    kind: 'ClusterGateway',
    namespaced: false,
    verbs,
  });
  return {
    apiVersion: 'v1',
    kind: 'APIResourceList',
    groupVersion: API,
    resources: [
      resource('clustergateways', ['get', 'list']),
      resource('clustergateways/health', ['get', 'update']),
      resource('clustergateways/proxy', ['get']),
    ],
  };
}

function send(response, status, body) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function fail(response, code, message) {
  send(response, code, { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, message });
}
