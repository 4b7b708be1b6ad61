/** Baseline: `ws.send` of one ready-made message to every client. */

import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';

let server: WebSocketServer;

export async function serve(): Promise<string> {
  server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  server.on('connection', (socket) => socket.send('{"type":"connection_ack"}'));
  await once(server, 'listening');
  return `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function broadcast(message: string): void {
  const bytes = Buffer.from(message);
  for (const socket of server.clients) socket.send(bytes, { binary: false });
}
