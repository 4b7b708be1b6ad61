/** One client's graphql-ws session. The library keeps the protocol; events are written past it. */

import type { IncomingMessage } from 'node:http';
import type { Writable } from 'node:stream';
import { OperationTypeNode, type ExecutionArgs, type ExecutionResult } from 'graphql';
import { CloseCode, makeServer, type ServerOptions, type SubscribePayload } from 'graphql-ws';
import pLimit from 'p-limit';
import type { WebSocket } from 'ws';
import type { Operation, Refusal } from '../graphql/admission.ts';
import type { Api } from '../graphql/api.ts';
import { createContext } from '../graphql/context.ts';
import { apiError, codeOf, presentError } from '../graphql/errors.ts';
import { runOperation } from '../graphql/run.ts';
import type { Sink, Subscription } from '../graphql/subscriptions.ts';
import type { Authenticator, Caller } from '../model/grants.ts';
import { asString } from '../model/json.ts';
import { bodyTooLarge } from './parameters.ts';
import { textFrame } from './text-frame.ts';

const END_OF_MESSAGE = Buffer.from('}');
const INIT_TIMEOUT_MS = 10_000;
const TRY_AGAIN_LATER = 1013;
const MAX_RUNNING_QUERIES = 16;
const MAX_WAITING_QUERIES = 1000;

export interface SessionOptions {
  api: Api;
  authenticator: Authenticator;
  socket: WebSocket;
  /** The connection under the socket. */
  stream: Writable;
  request: IncomingMessage;
  backlog: Sink['backlog'];
}

type Perform = () => Promise<ExecutionResult> | AsyncGenerator<never, void>;

/** Returns a function that closes the session. Its subscriptions stop at once. */
export function openSession(options: SessionOptions): (code: number, reason: string) => void {
  const { api, authenticator, socket, stream, request, backlog } = options;
  const { logger } = api.services;
  const running = new Set<() => void>();
  const performers = new WeakMap<ExecutionArgs, Perform>();
  const queries = pLimit(MAX_RUNNING_QUERIES);
  const isOpen = () => socket.readyState === socket.OPEN;
  let caller: Caller | undefined;

  function stopAll(): void {
    for (const stop of running) stop();
    running.clear();
  }

  function close(code: number, reason: string): void {
    socket.close(code, reason);
    stopAll();
  }

  async function authenticate(parameters: Record<string, unknown> = {}): Promise<boolean> {
    const authorization =
      asString(parameters.authorization ?? parameters.Authorization) ??
      request.headers.authorization;
    try {
      caller = await authenticator.authenticate(authorization);
    } catch (error) {
      const code = codeOf(presentError(error, logger));
      close(code === 'UNAUTHENTICATED' ? CloseCode.Forbidden : TRY_AGAIN_LATER, code);
      return false;
    }
    if (!isOpen()) return false;
    // Clients connect again after Forbidden, with whatever token they have by then.
    const end = () => close(CloseCode.Forbidden, 'UNAUTHENTICATED');
    running.add(authenticator.watch(authorization, caller, end));
    return true;
  }

  function admit(payload: SubscribePayload): Operation | Refusal {
    const { bodyBytes } = api.limits;
    if (Buffer.byteLength(JSON.stringify(payload)) > bodyBytes) {
      return { errors: [bodyTooLarge(bodyBytes)] };
    }
    if (queries.pendingCount >= MAX_WAITING_QUERIES) {
      const message = `Over ${MAX_WAITING_QUERIES} queries are waiting on this connection.`;
      return { errors: [apiError('RATE_LIMITED', message)] };
    }
    return api.admit(payload);
  }

  // Answers to a client that is not reading would pile up, so its queries wait their turn.
  function query(operation: Operation, asker: Caller): Promise<ExecutionResult> {
    return queries(async () => {
      await backlog();
      return isOpen() ? runOperation(operation, createContext(api.services, asker)) : {};
    });
  }

  // Without compression `ws` queues nothing itself, so these frames stay in order with its own.
  function sendEvent(head: Buffer, json: Buffer): void {
    if (isOpen()) stream.write(textFrame([head, json, END_OF_MESSAGE]));
  }

  function subscribe(id: string, operation: Operation, asker: Caller): AsyncGenerator<never, void> {
    const head = Buffer.from(`{"id":${JSON.stringify(id)},"type":"next","payload":`);
    let subscription: Subscription | undefined;
    let stopped = false;
    function stop(): void {
      stopped = true;
      subscription?.stop();
    }
    async function deliver(): Promise<void> {
      running.add(stop);
      try {
        subscription = await api.subscriptions.open(operation, asker);
        if (stopped || !isOpen()) return subscription.stop();
        await subscription.deliver({ backlog, send: (json) => sendEvent(head, json) });
      } catch (error) {
        throw presentError(error, logger);
      } finally {
        running.delete(stop);
      }
    }
    return lifetimeOf(deliver, stop);
  }

  const perform = (args: ExecutionArgs) => performers.get(args)?.() ?? {};
  const handlers: ServerOptions = {
    connectionInitWaitTimeout: INIT_TIMEOUT_MS,
    onConnect: ({ connectionParams }) => authenticate(connectionParams),
    onSubscribe(_context, id, payload) {
      const asker = caller;
      if (!asker || !isOpen()) return [apiError('UNAUTHENTICATED', 'The connection is closing.')];
      const admitted = admit(payload);
      if ('errors' in admitted) return admitted.errors;
      const { document, definition } = admitted.plan;
      const args = { schema: api.schema, document, operationName: definition.name?.value };
      performers.set(args, () =>
        definition.operation === OperationTypeNode.SUBSCRIPTION
          ? subscribe(id, admitted, asker)
          : query(admitted, asker),
      );
      return args;
    },
    execute: perform,
    subscribe: perform,
  };

  function send(message: string): void {
    if (!isOpen()) return;
    socket.send(message);
    const drained = backlog();
    if (!drained || socket.isPaused) return;
    socket.pause();
    void drained.then(() => socket.resume());
  }

  function onMessage(handle: (message: string) => Promise<void>): void {
    socket.on('message', (data: Buffer) => {
      handle(data.toString()).catch((error: unknown) => {
        close(CloseCode.InternalServerError, codeOf(presentError(error, logger)));
      });
    });
  }

  const closed = makeServer(handlers).opened(
    { protocol: socket.protocol, send, close, onMessage },
    undefined,
  );
  socket.on('close', (code, reason) => {
    stopAll();
    void closed(code, reason.toString());
  });
  return close;
}

/**
 * A stream that yields nothing and lasts as long as `deliver`. The library would serialize each
 * value for each subscriber; from this it learns only when to send `complete` or `error`.
 */
function lifetimeOf(deliver: () => Promise<void>, stop: () => void): AsyncGenerator<never, void> {
  const done = { done: true, value: undefined } as const;
  let finish: (() => void) | undefined;
  function end(): Promise<typeof done> {
    stop();
    finish?.();
    return Promise.resolve(done);
  }
  const lifetime: AsyncGenerator<never, void> = {
    next: () =>
      new Promise((resolve, reject) => {
        finish = () => resolve(done);
        deliver().then(finish, reject);
      }),
    return: end,
    throw: end,
    [Symbol.asyncIterator]: () => lifetime,
  };
  return lifetime;
}
