/** Reads a GraphQL request from HTTP. Each function throws an error that is fit for the client. */

import type { IncomingMessage } from 'node:http';
import type { GraphQLError } from 'graphql';
import type { OperationRequest } from '../graphql/admission.ts';
import { apiError } from '../graphql/errors.ts';
import { messageOf } from '../model/errors.ts';
import { asObject, isObject } from '../model/json.ts';

const JSON_CONTENT_TYPE = /^application\/json\s*(;|$)/i;
const utf8 = new TextDecoder();

export function bodyTooLarge(limit: number): GraphQLError {
  return apiError('BODY_LIMIT_EXCEEDED', `The request is over ${limit} bytes.`, { limit });
}

/** The body of a POST, or the query string of a GET. */
export function readRequestText(
  request: IncomingMessage,
  search: string,
  maxBytes: number,
): string | Promise<string> {
  if (request.method === 'GET') {
    if (search.length > maxBytes) throw bodyTooLarge(maxBytes);
    return search;
  }
  // A page can post a form or plain text anywhere, but must ask before it posts JSON.
  if (!JSON_CONTENT_TYPE.test(request.headers['content-type'] ?? '')) {
    throw apiError('UNSUPPORTED_MEDIA_TYPE', 'Send the request as Content-Type: application/json.');
  }
  if (Number(request.headers['content-length']) > maxBytes) throw bodyTooLarge(maxBytes);
  return readBody(request, maxBytes);
}

function readBody(request: IncomingMessage, maxBytes: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    // The rest of a long body is discarded: a client that is cut off may never read the refusal.
    request.on('data', (chunk: Buffer) => {
      if (bytes > maxBytes) return;
      bytes += chunk.length;
      if (bytes > maxBytes) reject(bodyTooLarge(maxBytes));
      else chunks.push(chunk);
    });
    request.on('end', () => resolve(utf8.decode(Buffer.concat(chunks))));
    request.on('error', () => reject(apiError('BAD_REQUEST', 'The request was cut short.')));
  });
}

export function parseRequestText(method: string | undefined, text: string): OperationRequest {
  if (method !== 'GET') return checkParameters(parseJson('The body', text));
  const search = new URLSearchParams(text);
  const json = (name: string) => parseJson(name, search.get(name) || 'null');
  return checkParameters({
    query: search.get('query'),
    operationName: search.get('operationName'),
    variables: json('variables'),
    extensions: json('extensions'),
  });
}

function parseJson(what: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw apiError('BAD_REQUEST', `${what} is not JSON: ${messageOf(error)}`);
  }
}

function checkParameters(body: unknown): OperationRequest {
  if (!isObject(body)) {
    throw apiError('BAD_REQUEST', 'The body must be one JSON object. Batches are not supported.');
  }
  const { query, operationName = null, variables = null, extensions = null } = body;
  if (typeof query !== 'string' || query === '') {
    // Clients match on this message, and then send the text.
    throw asObject(extensions).persistedQuery
      ? apiError('PERSISTED_QUERY_NOT_SUPPORTED', 'PersistedQueryNotSupported')
      : apiError('BAD_REQUEST', 'query must be a string that holds a GraphQL document.');
  }
  if (operationName !== null && typeof operationName !== 'string') {
    throw apiError('BAD_REQUEST', 'operationName must be a string.');
  }
  if (variables !== null && !isObject(variables)) {
    throw apiError('BAD_REQUEST', 'variables must be an object.');
  }
  if (extensions !== null && !isObject(extensions)) {
    throw apiError('BAD_REQUEST', 'extensions must be an object.');
  }
  return { query, operationName, variables };
}
