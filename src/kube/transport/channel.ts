import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import type { KubeError } from '../errors.ts';

export interface Outgoing {
  method: string;
  path: string;
  headers: OutgoingHttpHeaders;
  body?: string;
  /** A watch: it holds its place on the connection for minutes. */
  lasting: boolean;
}

/** `onEnd` may be called again after the first time, and after a cancel. */
export interface Receiver {
  onHead(status: number, headers: IncomingHttpHeaders): void;
  onData(chunk: Buffer): void;
  onEnd(error?: KubeError): void;
}

export interface ChannelOwner {
  /** Called once. `lost` is false for an orderly end that says nothing about the server. */
  onClose(channel: Channel, lost: boolean): void;
  /** Whether other channels would take the requests of this one. */
  isSpare(channel: Channel): boolean;
}

/** One socket that speaks HTTP. */
export interface Channel {
  /** When the server last sent anything, on the `performance.now()` scale. */
  readonly heardAtMs: number;
  hasRoom(lasting: boolean): boolean;
  /** Returns a way to cancel. */
  send(outgoing: Outgoing, receiver: Receiver): () => void;
  /** The link may be dead: takes no more requests unless it can show otherwise. */
  doubt(): void;
  close(): void;
}
