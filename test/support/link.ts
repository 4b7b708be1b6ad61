import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { freePort } from './processes.ts';

/** A loopback TCP link to a server, which can fail in the ways that networks do. */
export interface Link {
  port: number;
  /** `https://127.0.0.1:PORT` */
  url: string;
  /** How many connections it has accepted in all. */
  connections(): number;
  openConnections(): number;
  /** New connections get through. Those that went silent stay silent. */
  pass(): Promise<void>;
  /** Resets every connection and stops listening. */
  refuse(): Promise<void>;
  /** Open connections go silent; new ones are accepted and never answered. */
  hang(): Promise<void>;
  /** Open connections go silent, as when a NAT forgets them; new ones are unaffected. */
  silence(): void;
  /** Resets the open connections; new ones are unaffected. */
  cut(): void;
  close(): Promise<void>;
}

export async function startLink(target: { port: number }): Promise<Link> {
  const port = await freePort();
  const upstreams = new Map<Socket, Socket | undefined>();
  let hanging = false;
  let accepted = 0;

  const server = createServer({ noDelay: true }, (client) => {
    accepted += 1;
    const upstream = hanging
      ? undefined
      : connect({ port: target.port, host: '127.0.0.1', noDelay: true });
    upstreams.set(client, upstream);
    client.on('error', () => {});
    client.on('close', () => {
      upstream?.destroy();
      upstreams.delete(client);
    });
    if (upstream) {
      upstream.on('error', () => upstreams.get(client) && client.resetAndDestroy());
      client.pipe(upstream).pipe(client);
    } else client.resume();
  });

  async function listen() {
    if (!server.listening) await once(server.listen(port, '127.0.0.1'), 'listening');
  }

  function silence() {
    for (const [client, upstream] of upstreams) {
      upstreams.set(client, undefined);
      upstream?.unpipe().destroy();
      client.unpipe().resume();
    }
  }

  function cut() {
    for (const client of upstreams.keys()) {
      if (client.writable) client.resetAndDestroy();
      else client.destroy();
    }
  }

  async function refuse() {
    const closed = server.listening && once(server.close(), 'close');
    cut();
    await closed;
  }

  await listen();
  return {
    port,
    url: `https://127.0.0.1:${port}`,
    connections: () => accepted,
    openConnections: () => upstreams.size,
    pass() {
      hanging = false;
      return listen();
    },
    hang() {
      hanging = true;
      silence();
      return listen();
    },
    refuse,
    silence,
    cut,
    close: refuse,
  };
}
