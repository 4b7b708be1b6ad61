import { createSecureContext, type SecureContext } from 'node:tls';
import { LRUCache } from 'lru-cache';
import { hashOf } from '../endpoint.ts';
import { codeOf, KubeError } from '../errors.ts';

export interface TlsMaterial {
  ca?: string;
  cert?: string;
  key?: string;
}

export interface TlsSettings extends TlsMaterial {
  serverName?: string;
  verify: boolean;
}

const contexts = new LRUCache<string, SecureContext>({ max: 2048 });

/** One for all equal settings: each costs about a millisecond to build, and memory to keep. */
export function secureContextFor({ ca, cert, key }: TlsMaterial): SecureContext {
  const id = hashOf([ca, cert, key]);
  const context = contexts.get(id) ?? buildContext({ ca, cert, key });
  contexts.set(id, context);
  return context;
}

function buildContext(material: TlsMaterial): SecureContext {
  if (material.ca !== undefined && !material.ca.includes('-----BEGIN CERTIFICATE-----')) {
    throw new KubeError('TLSVerificationFailed', 'The certificate authority is not in PEM form');
  }
  try {
    // Like Go, trust an intermediate certificate that is given as the authority.
    return createSecureContext({ ...material, allowPartialTrustChain: true });
  } catch (error) {
    throw new KubeError(
      'CredentialsUnavailable',
      `The client certificate and key cannot be used (${codeOf(error)})`,
    );
  }
}
