/** Many graphql-ws clients, each on a connection of its own, that only count their events. */

import { once } from 'node:events';
import pLimit from 'p-limit';
import { WebSocket } from 'ws';
import { waitFor } from '../../test/support/wait.ts';

const OPENING_AT_ONCE = 50;

let received = 0;
let newest: Buffer | undefined;

export async function connect(url: string, count: number, query: string): Promise<void> {
  async function subscribe(): Promise<void> {
    const socket = new WebSocket(url, 'graphql-transport-ws');
    socket.once('open', () => socket.send(JSON.stringify({ type: 'connection_init' })));
    await once(socket, 'message');
    socket.send(JSON.stringify({ id: '1', type: 'subscribe', payload: { query } }));
    socket.on('message', (message: Buffer) => {
      if (!message.includes('"transition":{')) return;
      received++;
      newest = message;
    });
  }
  await pLimit(OPENING_AT_ONCE).map(Array.from({ length: count }), subscribe);
}

/** Waits until exactly this many transitions have arrived in all, and gives the last message. */
export async function untilReceived(total: number): Promise<string> {
  await waitFor(`${total} messages`, () => received === total, { intervalMs: 10 });
  return String(newest);
}
