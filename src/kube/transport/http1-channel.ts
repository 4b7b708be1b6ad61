import { Agent, request } from 'node:http';
import { CONNECTION_LOST } from '../errors.ts';
import type { Channel, ChannelOwner, Outgoing, Receiver } from './channel.ts';
import type { Dialled } from './dial.ts';
import { errorOfLink } from './socket-errors.ts';

const IDLE_MS = 60_000;

/** A kept-alive socket that carries one request at a time. */
export class Http1Channel implements Channel {
  heardAtMs = performance.now();
  readonly #dialled: Dialled;
  readonly #server: URL;
  readonly #agent: Agent;
  #carrying: 'nothing' | 'request' | 'watch' = 'nothing';
  #closedByUs = false;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(dialled: Dialled, server: URL, owner: ChannelOwner) {
    const { socket } = dialled;
    this.#dialled = dialled;
    this.#server = server;
    this.#agent = Object.assign(new Agent({ keepAlive: true, maxSockets: 1 }), {
      createConnection(_options: unknown, fail: (error: Error) => void) {
        if (socket.writable) return socket;
        fail(CONNECTION_LOST);
        return undefined;
      },
    });
    socket.once('close', () => {
      clearTimeout(this.#idleTimer);
      // Servers close idle sockets as a matter of course.
      owner.onClose(this, this.#carrying !== 'nothing' && !this.#closedByUs);
    });
    this.#rest();
  }

  hasRoom(): boolean {
    return this.#carrying === 'nothing' && this.#dialled.socket.writable;
  }

  send({ method, path, headers, body, lasting }: Outgoing, receiver: Receiver): () => void {
    const { forwardHeaders } = this.#dialled;
    const outgoing = request({
      agent: this.#agent,
      method,
      path: forwardHeaders ? this.#server.origin + path : path,
      headers: { host: this.#server.host, ...forwardHeaders, ...headers },
    });
    clearTimeout(this.#idleTimer);
    this.#carrying = lasting ? 'watch' : 'request';
    const fail = (error: unknown) => receiver.onEnd(errorOfLink(error));
    outgoing.on('error', fail).on('response', (response) => {
      this.heardAtMs = performance.now();
      response
        .on('error', fail)
        .on('data', (chunk: Buffer) => {
          this.heardAtMs = performance.now();
          receiver.onData(chunk);
        })
        .on('end', () => {
          this.#rest();
          receiver.onEnd();
        });
      receiver.onHead(response.statusCode ?? 0, response.headers);
    });
    outgoing.end(body);
    return () => this.close();
  }

  /** HTTP/1.1 cannot test a socket. A watch reopens cheaply; a request has its own deadline. */
  doubt(): void {
    if (this.#carrying === 'nothing') this.close();
    else if (this.#carrying === 'watch') this.#dialled.socket.destroy();
  }

  close(): void {
    this.#closedByUs = true;
    this.#dialled.socket.destroy();
  }

  #rest(): void {
    this.#carrying = 'nothing';
    if (this.#dialled.socket.destroyed) return;
    this.#idleTimer = setTimeout(() => this.close(), IDLE_MS);
  }
}
