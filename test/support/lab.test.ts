import { afterAll, beforeAll, expect, it } from 'vitest';
import { createAdmin } from './admin.ts';
import { describeWith } from './describe-with.ts';
import { CRDS, kubectl, startLab, writeKubeconfig } from './lab.ts';
import { startLink } from './link.ts';

describeWith('kubernetes', 'kubectl')('the lab', () => {
  let lab, plane;
  beforeAll(async () => {
    lab = await startLab({ users: [{ name: 'viewer' }] });
    [plane] = lab.planes;
  });
  afterAll(() => lab?.close());

  it('serves every definition that it installs', async () => {
    const { kubevelaHealthScope: _sameName, ...crds } = CRDS;
    await Promise.all(Object.values(crds).map(plane.installCrd));
    await plane.installCrd({ group: 'example.com', kind: 'Widget' });
    const widget = {
      apiVersion: 'example.com/v1',
      kind: 'Widget',
      metadata: { name: 'a', namespace: 'new' },
    };
    await plane.apply({ ...widget, status: { phase: 'Done' } });
    expect((await plane.get(widget)).status).toEqual({ phase: 'Done' });
    await plane.delete(widget);
    await expect(plane.get(widget)).rejects.toThrow('404');
  });

  it('gives a user only what is granted', async () => {
    const list = async () =>
      (await plane.request('GET', '/api/v1/nodes', undefined, { token: plane.tokens.viewer }))
        .status;
    expect(await list()).toBe(403);
    await plane.grant('viewer', [{ apiGroups: [''], resources: ['nodes'], verbs: ['list'] }]);
    await expect.poll(list).toBe(200);
  });

  it('accepts the client certificates that it issues', async () => {
    const { cert, key } = await plane.authority.issueClient('ada', ['team']);
    const user = { 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) };
    const kubeconfig = writeKubeconfig([{ ...plane, user }]);
    expect(await kubectl(kubeconfig, 'auth', 'whoami')).toMatch(/ada[^]*team/);
  });

  it('is reached through a link only while that passes', async () => {
    const link = await startLink(plane);
    const probe = () => createAdmin({ ...plane, url: link.url }).call('GET', '/readyz');
    await link.refuse();
    await expect(probe()).rejects.toThrow('ECONNREFUSED');
    await link.hang();
    const hung = probe().catch((error) => error.code);
    await expect.poll(link.openConnections).toBe(1);
    link.cut();
    expect(await hung).toBe('ECONNRESET');
    await link.pass();
    expect(await probe()).toBe('ok');
    expect(link.connections()).toBe(2);
    await link.close();
  });
});
