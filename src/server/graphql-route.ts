import type { IncomingMessage, ServerResponse } from 'node:http';
import { HeaderMap } from '@apollo/server';
import { OperationTypeNode } from 'graphql';
import type { Operation, OperationRequest } from '../graphql/admission.ts';
import type { Api } from '../graphql/api.ts';
import { createContext, type Context } from '../graphql/context.ts';
import { apiError } from '../graphql/errors.ts';
import { createResponseCache, type CachedResponse } from '../graphql/response-cache.ts';
import type { Authenticator } from '../model/grants.ts';
import { refuseForgery } from './exposure.ts';
import { parseRequestText, readRequestText } from './parameters.ts';
import { JSON_TYPE, reply, replyErrors } from './replies.ts';
import type { EventStreams } from './sse.ts';

export type GraphqlRoute = (
  request: IncomingMessage,
  response: ServerResponse,
  search: string,
) => Promise<void>;

/** Operations over HTTP, answered as JSON or as an event stream. A refusal may be thrown. */
export function createGraphqlRoute(
  api: Api,
  authenticator: Authenticator,
  streams: EventStreams,
): GraphqlRoute {
  const { fleet } = api.services;
  const cache = createResponseCache();

  return async (request, response, search) => {
    const { method, headers } = request;
    const { accept = '' } = headers;
    if (method !== 'GET' && method !== 'POST') {
      throw apiError('METHOD_NOT_ALLOWED', 'Send GraphQL requests with GET or POST.');
    }
    refuseForgery(headers);
    const caller = await authenticator.authenticate(headers.authorization);
    const text = await readRequestText(request, search, api.limits.bodyBytes);

    const execution = createContext(api.services, caller);
    const { grantsKey } = execution.view;
    const key = `${grantsKey.length} ${grantsKey}${method} ${accept}\n${text}`;
    const stamp = fleet.stamp();
    const cached = cache.get(key, stamp);
    if (cached) return reply(response, 200, cached.contentType, cached.body);

    const parameters = parseRequestText(method, text);
    const admitted = api.admit(parameters);
    const type = 'errors' in admitted ? undefined : admitted.plan.definition.operation;
    if (type === OperationTypeNode.MUTATION && method === 'GET') {
      throw apiError('METHOD_NOT_ALLOWED', 'Send a mutation with POST.');
    }
    const subscribing = type === OperationTypeNode.SUBSCRIPTION;
    if (accept.includes('text/event-stream') && (subscribing || !accept.includes('json'))) {
      return streams.serve(response, admitted, caller);
    }
    if ('errors' in admitted) return replyErrors(response, admitted.errors);
    if (subscribing) {
      throw apiError('BAD_REQUEST', 'Subscribe over WebSocket, or with Accept: text/event-stream.');
    }

    const { status, ...answer } = await askApollo(api, accept, parameters, admitted, execution);
    const repeatable = status === 200 && type === OperationTypeNode.QUERY && execution.cacheable;
    if (repeatable && fleet.stamp() === stamp) cache.offer(key, stamp, answer);
    return reply(response, status, answer.contentType, answer.body);
  };
}

async function askApollo(
  { apollo }: Api,
  accept: string,
  { query, operationName }: OperationRequest,
  operation: Operation,
  execution: Context,
): Promise<CachedResponse & { status: number }> {
  const { status, headers, body } = await apollo.executeHTTPGraphQLRequest({
    httpGraphQLRequest: {
      method: 'POST',
      search: '',
      headers: new HeaderMap([['accept', accept]]),
      body: { query, operationName: operationName || null },
    },
    context: () => Promise.resolve({ operation, execution }),
  });
  if (body.kind !== 'complete') throw new Error('Apollo Server answered in parts');
  return {
    status: status ?? 200,
    contentType: headers.get('content-type') ?? JSON_TYPE,
    body: Buffer.from(body.string),
  };
}
