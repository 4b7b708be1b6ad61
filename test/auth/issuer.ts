import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { onTestFinished } from 'vitest';

export async function createKey(kid?: string, alg = 'ES256') {
  const { publicKey, privateKey } = await generateKeyPair(alg);
  return { kid, alg, privateKey, jwk: { ...(await exportJWK(publicKey)), kid, use: 'sig' } };
}

/** An OIDC issuer on loopback, for one test. Change its fields to change its answers. */
export async function startIssuer(tls?: { cert: string; key: string }) {
  const server = tls ? createHttpsServer(tls) : createHttpServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}/realm`;
  const issuer = {
    url,
    keys: [await createKey('first')],
    discovery: { issuer: url, jwks_uri: `${url}/keys` },
    status: 200,
    requests: [],
    sign(claims = {}, { alg, kid, privateKey } = issuer.keys[0]) {
      const exp = Math.floor(Date.now() / 1000) + 3600;
      return new SignJWT({ iss: url, aud: 'fleetpulse', sub: 'u1', exp, ...claims })
        .setProtectedHeader({ alg, kid })
        .sign(privateKey);
    },
  };
  server.on('request', (request, response) => {
    issuer.requests.push(request.url);
    const body = {
      '/realm/.well-known/openid-configuration': issuer.discovery,
      '/realm/keys': { keys: issuer.keys.map(({ jwk }) => jwk) },
    }[request.url];
    response.writeHead(body ? issuer.status : 404).end(JSON.stringify(body));
  });
  return issuer;
}
