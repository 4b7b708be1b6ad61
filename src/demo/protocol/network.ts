/** A loopback port for each cluster, so that one can fail alone, in front of one HTTP/2 server. */

import { once } from 'node:events';
import { createSecureServer } from 'node:http2';
import { createServer, type Server, type Socket } from 'node:net';
import { generate } from 'selfsigned';
import type { ApiServer } from './api-server.ts';
import { serveRequest } from './routes.ts';

const HOST = '127.0.0.1';
const HOUR_MS = 3_600_000;

export interface Port {
  url: string;
  /** Closes the open connections. */
  disconnect(): void;
}

export interface Network {
  /** PEM. Self-signed, so it is also the authority to trust. */
  certificate: string;
  listen(server: ApiServer): Promise<Port>;
  close(): Promise<void>;
}

interface Listener {
  server: ApiServer;
  tcp: Server;
  /** TLS sockets come after the plain ones that they wrap. */
  sockets: Set<Socket>;
}

export async function createNetwork(): Promise<Network> {
  const { cert, private: key } = await createCertificate();
  const listeners = new Map<number | undefined, Listener>();
  // A client that reads many large lists at once needs more than the default of 10 MB a session.
  const options = { cert, key, allowHTTP1: true, maxSessionMemory: 256 };
  const https = createSecureServer(options, (request, response) => {
    const server = listeners.get(request.socket.localPort)?.server;
    if (server) serveRequest({ server, request, response });
  });
  https.on('secureConnection', (socket) => track(listeners.get(socket.localPort), socket));

  function accept(listener: Listener, socket: Socket): void {
    const { mode, counts } = listener.server;
    counts.connections++;
    track(listener, socket);
    // It keeps listening, since a port that it gave up might be taken before it could come back.
    if (mode === 'refuse') socket.resetAndDestroy();
    else if (mode === 'hang') socket.resume();
    else https.emit('connection', socket);
  }

  return {
    certificate: cert,
    async listen(server) {
      const tcp = createServer({ noDelay: true }, (socket) => accept(listener, socket));
      const listener = { server, tcp, sockets: new Set<Socket>() };
      await once(tcp.listen(0, HOST), 'listening');
      const address = tcp.address();
      const port = typeof address === 'object' ? address?.port : undefined;
      listeners.set(port, listener);
      return { url: `https://${HOST}:${port}`, disconnect: () => disconnect(listener) };
    },
    async close() {
      const open = [...listeners.values()].filter(({ tcp }) => tcp.listening);
      const closed = open.map(({ tcp }) => once(tcp.close(), 'close'));
      open.forEach(disconnect);
      await Promise.all(closed);
    },
  };
}

function track(listener: Listener | undefined, socket: Socket): void {
  listener?.sockets.add(socket);
  socket.on('error', () => socket.destroy());
  socket.once('close', () => listener?.sockets.delete(socket));
}

function disconnect({ sockets }: Listener): void {
  for (const socket of [...sockets].toReversed()) socket.destroy();
}

function createCertificate() {
  return generate([{ name: 'commonName', value: 'fleetpulse-simulator' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - HOUR_MS),
    extensions: [
      { name: 'basicConstraints', cA: true },
      { name: 'keyUsage', digitalSignature: true, keyCertSign: true },
      { name: 'subjectAltName', altNames: [{ type: 7, ip: HOST }] },
    ],
  });
}
