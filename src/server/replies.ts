import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { GraphQLError } from 'graphql';
import { codeOf, type ErrorCode } from '../graphql/errors.ts';

export const JSON_TYPE = 'application/json; charset=utf-8';
const GRAPHQL_RESPONSE_TYPE = 'application/graphql-response+json';

/** Any other refusal is a 400. */
const STATUSES: Partial<Record<ErrorCode, number>> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  HOST_NOT_ALLOWED: 403,
  ORIGIN_NOT_ALLOWED: 403,
  METHOD_NOT_ALLOWED: 405,
  BODY_LIMIT_EXCEEDED: 413,
  UNSUPPORTED_MEDIA_TYPE: 415,
  INTERNAL_SERVER_ERROR: 500,
  AUTH_UNAVAILABLE: 503,
  STORE_UNAVAILABLE: 503,
};

const HEADERS: Partial<Record<ErrorCode, OutgoingHttpHeaders>> = {
  UNAUTHENTICATED: { 'www-authenticate': 'Bearer' },
  METHOD_NOT_ALLOWED: { allow: 'GET, POST' },
};

export function reply(
  response: ServerResponse,
  status: number,
  contentType: string,
  body: string | Buffer,
  headers?: OutgoingHttpHeaders,
): void {
  response.writeHead(status, {
    'content-type': contentType,
    'content-length': Buffer.byteLength(body),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    ...headers,
  });
  response.end(body);
}

export function replyText(
  response: ServerResponse,
  status: number,
  text: string,
  headers?: OutgoingHttpHeaders,
): void {
  reply(response, status, 'text/plain; charset=utf-8', `${text}\n`, headers);
}

/** A GraphQL response without data. The first error decides the status. */
export function replyErrors(response: ServerResponse, errors: readonly GraphQLError[]): void {
  const code = errors[0] ? codeOf(errors[0]) : 'INTERNAL_SERVER_ERROR';
  const contentType = response.req.headers.accept?.includes(GRAPHQL_RESPONSE_TYPE)
    ? `${GRAPHQL_RESPONSE_TYPE}; charset=utf-8`
    : JSON_TYPE;
  reply(response, STATUSES[code] ?? 400, contentType, JSON.stringify({ errors }), HEADERS[code]);
}
