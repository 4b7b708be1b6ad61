import { codeOf, CONNECTION_LOST, KubeError } from '../errors.ts';

const UNREACHABLE: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was closed',
  EPIPE: 'the connection was closed',
  ETIMEDOUT: 'the connection timed out',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
  ENOTFOUND: 'its name does not resolve',
  EAI_AGAIN: 'its name does not resolve',
};

const UNTRUSTED: Readonly<Record<string, string>> = {
  CERT_HAS_EXPIRED: 'its certificate has expired',
  CERT_NOT_YET_VALID: 'its certificate is not valid yet',
  ERR_TLS_CERT_ALTNAME_INVALID: 'its certificate is for another name',
  DEPTH_ZERO_SELF_SIGNED_CERT: 'its certificate is signed by an unknown authority',
  SELF_SIGNED_CERT_IN_CHAIN: 'its certificate is signed by an unknown authority',
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: 'its certificate is signed by an unknown authority',
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: 'its certificate is signed by an unknown authority',
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak TLS',
};

const CLIENT_CERTIFICATE_ALERT = /^ERR_SSL_.*ALERT_.*(CERTIFICATE|UNKNOWN_CA)/;

export function errorOfConnect(error: unknown, peer: string): KubeError {
  if (error instanceof KubeError) return error;
  const code = codeOf(error);
  return new KubeError('ClusterNotReachable', `Cannot reach ${peer}: ${UNREACHABLE[code] ?? code}`);
}

export function errorOfHandshake(error: unknown, peer: string): KubeError {
  const code = codeOf(error);
  if (error instanceof KubeError || code in UNREACHABLE) return errorOfConnect(error, peer);
  if (CLIENT_CERTIFICATE_ALERT.test(code)) return errorOfLink(error);
  return new KubeError('TLSVerificationFailed', `Cannot trust ${peer}: ${UNTRUSTED[code] ?? code}`);
}

/** For an established connection. TLS 1.3 refuses a client certificate after the handshake. */
export function errorOfLink(error: unknown): KubeError {
  if (error instanceof KubeError) return error;
  const code = codeOf(error);
  if (CLIENT_CERTIFICATE_ALERT.test(code)) {
    return new KubeError('Unauthorized', 'The server wants a client certificate that it trusts');
  }
  if (code.startsWith('HPE_')) {
    return new KubeError('RequestFailed', 'The answer of the server is not valid HTTP');
  }
  return CONNECTION_LOST;
}
