import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ANYONE } from '../../src/model/grants.ts';
import { EVERYTHING, startAuth, UNAUTHENTICATED } from './scene.ts';

const SHOP = { clusters: ['prod-*'], namespaces: ['shop'], actions: ['read'] };
const tokens = [
  { name: 'shop', tokenFile: 'shop', grants: [SHOP] },
  { name: 'ops', tokenFile: 'ops', grants: [EVERYTHING] },
];
const start = (files = {}) =>
  startAuth({ tokens }, { files: { shop: 'shop-secret\n', ops: 'ops-secret', ...files } });

it('lets anyone in when no authentication is configured', async () => {
  const { authenticator } = await startAuth({});
  expect(authenticator.required).toBe(false);
  expect(await authenticator.authenticate('Bearer whatever')).toBe(ANYONE);
});

describe('service tokens', () => {
  it('give their own name and grants, however the file was saved', async () => {
    const { authenticator, signIn } = await start({ shop: '\uFEFFshop-secret\r\n\r\n' });

    expect(authenticator.required).toBe(true);
    expect(await signIn('shop-secret')).toEqual({ name: 'token:shop', grants: [SHOP] });
    expect(await authenticator.authenticate(' bearer  ops-secret ')).toEqual({
      name: 'token:ops',
      grants: [EVERYTHING],
    });
  });

  it.each([
    undefined,
    '',
    'Bearer',
    'Bearer ',
    'shop-secret',
    'Basic shop-secret',
    'Bearer shop-secre',
    'Bearer shop-secret x',
    'Bearer SHOP-SECRET',
  ])('refuse the header %j', async (header) => {
    const { authenticator } = await start();
    await expect(authenticator.authenticate(header)).rejects.toMatchObject(UNAUTHENTICATED);
  });

  it('may be 16,384 characters long, and no longer', async () => {
    const { signIn } = await start({ ops: 'a'.repeat(16_384) });
    expect((await signIn('a'.repeat(16_384))).name).toBe('token:ops');
    await expect(signIn('a'.repeat(16_385))).rejects.toThrow('longer than 16384');
  });

  it('get the grants of their groups', async () => {
    const { signIn } = await startAuth(
      {
        tokens: [{ name: 'ci', tokenFile: 'ci', groups: ['shop'] }],
        groups: [
          { group: 'shop', grants: [SHOP] },
          { group: 'ops', grants: [EVERYTHING] },
        ],
      },
      { files: { ci: 'ci-secret' } },
    );
    expect((await signIn('ci-secret')).grants).toEqual([SHOP]);
  });

  it.each([
    [' \n', 'the file is empty'],
    ['one\ntwo', 'one line'],
    ['ops-secret', 'the same as the token "ops"'],
    ['a'.repeat(16_385), 'over 16384 bytes'],
  ])('stop the start when a file is unusable (%#)', async (shop, why) => {
    await expect(start({ shop })).rejects.toMatchObject({
      code: 'INVALID_CONFIG',
      message: expect.stringMatching(new RegExp(`"shop" .*/shop: .*${why}`)),
    });
  });

  it('stop the start when a file is missing', async () => {
    await expect(startAuth({ tokens })).rejects.toThrow(/"shop" .*no such file/);
  });

  it('rotate within half a second, also by a swap of links as in a Secret volume', async () => {
    const { signIn, write, advance, folder, log } = await start();
    write('next', 'next-secret');
    symlinkSync('next', join(folder, 'link'));
    renameSync(join(folder, 'link'), join(folder, 'shop'));
    advance(500);

    expect((await signIn('next-secret')).name).toBe('token:shop');
    await expect(signIn('shop-secret')).rejects.toMatchObject(UNAUTHENTICATED);
    expect(log.join('')).toContain('Service token changed');
    expect(log.join('')).not.toContain('-secret');
  });

  it.each([
    ['emptied', ({ write }) => write('shop', '')],
    ['removed', ({ folder }) => rmSync(join(folder, 'shop'))],
    [
      'replaced by a folder',
      ({ folder }) => {
        rmSync(join(folder, 'shop'));
        mkdirSync(join(folder, 'shop'));
      },
    ],
  ])('are withdrawn while their file is %s', async (_, damage) => {
    const scene = await start();
    damage(scene);
    scene.advance(500);
    await expect(scene.signIn('shop-secret')).rejects.toMatchObject(UNAUTHENTICATED);
    expect((await scene.signIn('ops-secret')).name).toBe('token:ops');

    rmSync(join(scene.folder, 'shop'), { recursive: true, force: true });
    scene.write('shop', 'shop-secret');
    scene.advance(500);
    expect((await scene.signIn('shop-secret')).name).toBe('token:shop');
  });

  it("end their own streams when withdrawn, each once, and nobody else's", async () => {
    const { authenticator, signIn, openStream, write } = await start();
    authenticator.watch('Bearer shop-secret', await signIn('shop-secret'), () => {
      throw new Error('A listener that fails');
    });
    const [stopped, ...streams] = await Promise.all(
      Array.from({ length: 5000 }, () => openStream('shop-secret')),
    );
    const other = await openStream('ops-secret');
    stopped.stop();
    write('shop', '');

    await expect.poll(() => streams.every(({ ends }) => ends === 1)).toBe(true);
    expect([stopped.ends, other.ends]).toEqual([0, 0]);
  });

  it('end a stream when its token moves to another entry', async () => {
    const { openStream, write } = await start();
    const stream = await openStream('ops-secret');
    write('shop', 'ops-secret');
    write('ops', 'shop-secret');
    await expect.poll(() => stream.ends).toBe(1);
  });
});
