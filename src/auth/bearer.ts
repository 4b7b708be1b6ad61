import { createHash } from 'node:crypto';
import { decodeJwt } from 'jose';
import { asNumber, asString } from '../model/json.ts';
import { MAX_TOKEN_LENGTH, unauthenticated } from './identity.ts';

/** What a JWT says of itself. Nothing here is verified: it serves only to choose whom to ask. */
export interface Address {
  issuer?: string;
  audiences: readonly unknown[];
  expiresAtMs?: number;
}

export function bearerTokenOf(authorization: string | undefined): string {
  if (!authorization?.trim()) {
    throw unauthenticated('A token is required. Send it as "Authorization: Bearer TOKEN"');
  }
  const token = /^Bearer[ \t]+([!-~]+)$/i.exec(authorization.trim())?.[1];
  if (token === undefined) throw unauthenticated('Authorization must have the form "Bearer TOKEN"');
  if (token.length > MAX_TOKEN_LENGTH) {
    throw unauthenticated(`The token is longer than ${MAX_TOKEN_LENGTH} characters`);
  }
  return token;
}

export function digestOf(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

/** Undefined for a token that is not a JWT. */
export function addressOf(token: string): Address | undefined {
  try {
    const { iss, aud, exp } = decodeJwt(token);
    const expiresAtSeconds = asNumber(exp);
    return {
      issuer: asString(iss),
      audiences: [aud].flat(),
      expiresAtMs: expiresAtSeconds === undefined ? undefined : expiresAtSeconds * 1000,
    };
  } catch {
    return undefined;
  }
}
