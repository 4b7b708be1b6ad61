import { UnsecuredJWT } from 'jose';
import { describe, expect, it, vi } from 'vitest';
import { createAuthority } from '../support/certificates.ts';
import { createKey, startIssuer } from './issuer.ts';
import { EVERYTHING, startAuth, UNAUTHENTICATED, UNAVAILABLE } from './scene.ts';

const SHOP = { clusters: ['*'], namespaces: ['shop'], actions: ['read'] };
const groups = [
  { group: 'shop', grants: [SHOP] },
  { group: 'corp:ops', grants: [EVERYTHING] },
  { group: 'system:masters', grants: [EVERYTHING] },
];
const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;

async function start(oidc = {}, options = {}) {
  const issuer = await startIssuer(options.tls);
  const auth = { oidc: { issuer: issuer.url, audience: 'fleetpulse', ...oidc }, groups };
  return { issuer, ...(await startAuth({ ...auth, ...options.auth }, options)) };
}

describe('OIDC', () => {
  it.each(['RS256', 'PS256', 'ES384', 'EdDSA'])(
    'gives the grants of the groups in a %s token',
    async (alg) => {
      const { issuer, signIn } = await start();
      issuer.keys = [await createKey('k', alg)];
      const token = await issuer.sign({ aud: ['other', 'fleetpulse'], groups: ['shop', 'x', 7] });

      expect(await signIn(token)).toEqual({ name: `oidc:${issuer.url}#u1`, grants: [SHOP] });
    },
  );

  it('gives nothing for no group, or for a group that Kubernetes reserves', async () => {
    const { issuer, signIn } = await start();
    expect((await signIn(await issuer.sign())).grants).toEqual([]);
    expect((await signIn(await issuer.sign({ groups: ['system:masters'] }))).grants).toEqual([]);
  });

  it('reads nested claims, and puts the prefix before each group', async () => {
    const { issuer, signIn } = await start({ groupsClaim: 'access.roles', groupsPrefix: 'corp:' });
    const token = await issuer.sign({ access: { roles: 'ops' }, groups: ['shop'] });
    expect((await signIn(token)).grants).toEqual([EVERYTHING]);
  });

  it('takes an email address as a name only if it is not marked unverified', async () => {
    const { issuer, signIn } = await start({ usernameClaim: 'email' });
    const email = 'user@example.com';

    expect((await signIn(await issuer.sign({ email }))).name).toContain(email);
    await expect(signIn(await issuer.sign({ email, email_verified: false }))).rejects.toThrow(
      'not verified',
    );
    await expect(signIn(await issuer.sign({ email: 'system:admin' }))).rejects.toThrow('reserved');
  });

  it.each([
    ['another issuer', { iss: 'elsewhere' }],
    ['another audience', { aud: 'other' }],
    ['no audience', { aud: undefined }],
    ['no expiry', { exp: undefined }],
    ['a past expiry', { exp: inSeconds(-1) }],
    ['a start an hour ahead', { nbf: inSeconds(3600) }],
    ['no subject', { sub: undefined }],
  ])('refuses a token with %s', async (_, claims) => {
    const { issuer, signIn } = await start();
    await expect(signIn(await issuer.sign(claims))).rejects.toMatchObject(UNAUTHENTICATED);
  });

  it("refuses a token that the issuer's private key did not sign", async () => {
    const { issuer, signIn } = await start();
    const secret = Buffer.from(JSON.stringify(issuer.keys[0].jwk));
    const claims = { iss: issuer.url, aud: 'fleetpulse', sub: 'u1', exp: inSeconds(3600) };
    for (const token of [
      await issuer.sign({}, await createKey('first')),
      await issuer.sign({}, await createKey('unknown')),
      await issuer.sign({}, { alg: 'HS256', kid: 'first', privateKey: secret }),
      new UnsecuredJWT(claims).encode(),
      'not.a.jwt',
    ]) {
      await expect(signIn(token)).rejects.toMatchObject(UNAUTHENTICATED);
    }
  });

  it("allows for an issuer's clock that is a little ahead", async () => {
    const { issuer, signIn } = await start();
    expect((await signIn(await issuer.sign({ nbf: inSeconds(30) }))).name).toMatch(/#u1$/);
  });

  it('asks the issuer nothing at the start, and once for many callers', async () => {
    const { issuer, signIn } = await start();
    expect(issuer.requests).toEqual([]);
    await Promise.all(
      Array.from({ length: 50 }, async (_, n) => signIn(await issuer.sign({ sub: `u${n}` }))),
    );
    expect(issuer.requests).toEqual(['/realm/.well-known/openid-configuration', '/realm/keys']);
  });

  it('follows a rotation of keys, and ends the streams of a retired key', async () => {
    const { issuer, signIn, openStream, advance } = await start();
    const stream = await openStream(await issuer.sign());
    issuer.keys = [await createKey('second')];
    const token = await issuer.sign();

    await vi.waitFor(() => signIn(token), { timeout: 60_000 });
    advance(10_000);
    await expect.poll(() => stream.ends).toBe(1);
  });

  it('tries each key for a token that names none', async () => {
    const { issuer, signIn } = await start();
    issuer.keys = [await createKey(), await createKey()];

    expect((await signIn(await issuer.sign({}, issuer.keys[1]))).name).toMatch(/#u1$/);
    await expect(signIn(await issuer.sign({}, await createKey()))).rejects.toMatchObject(
      UNAUTHENTICATED,
    );
  });

  it('fails closed while the issuer is down, says so once, and recovers', async () => {
    const { issuer, signIn, advance, log } = await start();
    const token = await issuer.sign();
    issuer.status = 503;
    await expect(signIn(token)).rejects.toMatchObject(UNAVAILABLE);
    await expect(signIn(token)).rejects.toMatchObject(UNAVAILABLE);
    expect(log).toEqual([expect.stringContaining('answered 503')]);

    issuer.status = 200;
    advance(1000);
    expect((await signIn(token)).name).toMatch(/#u1$/);
  });

  it('refuses discovery that names another issuer', async () => {
    const { issuer, signIn, log } = await start();
    issuer.discovery.issuer += '/';
    await expect(signIn(await issuer.sign())).rejects.toMatchObject(UNAVAILABLE);
    expect(log.join('')).toContain('names another issuer');
  });

  it('skips discovery when it is given the keys’ address', async () => {
    const issuer = await startIssuer();
    const oidc = {
      issuer: `${issuer.url}/x`,
      audience: 'fleetpulse',
      jwksUrl: `${issuer.url}/keys`,
    };
    const { signIn } = await startAuth({ oidc, groups });
    await signIn(await issuer.sign({ iss: oidc.issuer }));
    expect(issuer.requests).toEqual(['/realm/keys']);
  });

  it('verifies TLS by its CA, and takes no keys over plain HTTP from such an issuer', async () => {
    const authority = await createAuthority();
    const options = { tls: await authority.issueServer(), files: { ca: authority.cert } };
    const trusted = await start({ caFile: 'ca' }, options);
    const untrusted = await start({}, options);
    const downgraded = await start({ caFile: 'ca' }, options);
    const plain = await startIssuer();
    downgraded.issuer.discovery.jwks_uri = `${plain.url}/keys`;

    expect((await trusted.signIn(await trusted.issuer.sign())).name).toMatch(/#u1$/);
    for (const { issuer, signIn } of [untrusted, downgraded]) {
      await expect(signIn(await issuer.sign())).rejects.toMatchObject(UNAVAILABLE);
    }
    expect(plain.requests).toEqual([]);
    await expect(start({ caFile: 'ca' }, { files: { ca: 'text' } })).rejects.toThrow(
      'no certificate',
    );
  });

  it('refuses a token and ends its stream at its expiry, even while it is cached', async () => {
    const { issuer, signIn, openStream, advance } = await start({}, { auth: { cacheTtl: '5m' } });
    const brief = await issuer.sign({ exp: inSeconds(120) });
    const briefStream = await openStream(brief);
    const lasting = await openStream(await issuer.sign({ exp: inSeconds(90 * 86_400) }));
    advance(120_000);

    await expect(signIn(brief)).rejects.toThrow('expired');
    await expect.poll(() => briefStream.ends).toBe(1);
    expect(lasting.ends).toBe(0);
  });
});
