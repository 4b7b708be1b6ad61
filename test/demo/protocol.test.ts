import { describe, expect, it } from 'vitest';
import { createAdmin } from '../support/admin.ts';
import { describeWith } from '../support/describe-with.ts';
import { kubectl } from '../support/lab.ts';
import { clientOf, serverOf, stillSimulator, watch } from './client.ts';

const EU = 'prod-eu-west';
const US = 'prod-us-east';
const PODS = '/api/v1/namespaces/shop/pods';
const DEPLOYMENTS = '/apis/apps/v1/deployments';

describeWith('kubectl')('kubectl on a simulated cluster', () => {
  const run = (simulator, command) => kubectl(simulator.kubeconfigPath, ...command.split(' '));

  it('discovers, pages, selects and gets', async () => {
    const simulator = await stillSimulator();
    simulator.failWorkload(EU, 'search', 'unschedulable', 1);
    expect(await run(simulator, 'version')).toMatch(/Server Version: v1\.3\d/);
    expect(await run(simulator, 'api-resources -o name')).toContain('healthscopes.core.oam.dev');
    expect(await run(simulator, `--context edge-berlin api-resources`)).not.toContain('oam');
    expect(await run(simulator, 'get pods -A -o name --chunk-size 7')).toBe(
      await run(simulator, 'get pods -A -o name --chunk-size 0'),
    );
    expect(await run(simulator, 'get deploy -A -o name -l k8s-app=kube-dns')).toBe(
      'deployment.apps/coredns\n',
    );
    expect(await run(simulator, 'get po -A -o name --field-selector status.phase=Pending')).toMatch(
      /^pod\/search-\S+\n$/,
    );
    expect(await run(simulator, '-n shop describe pods -l app.kubernetes.io/name=search')).toMatch(
      /FailedScheduling.*Insufficient memory/,
    );
    await expect(run(simulator, '-n shop get deploy nothing')).rejects.toThrow('NotFound');
    await expect(run(simulator, '-n shop delete deploy cart')).rejects.toThrow('read-only');
  });

  it('follows a rollout to its end', async () => {
    const simulator = await stillSimulator({ clusters: 1 });
    simulator.advanceRollout(EU, 'cart');
    const following = run(simulator, '-n shop rollout status deployment/cart');
    await expect.poll(() => simulator.requests().watches).toBeGreaterThan(0);
    for (let pod = 0; pod < 3; pod++) simulator.advanceRollout(EU, 'cart');
    expect(await following).toContain('"cart" successfully rolled out');
  });
});

describe('reads', () => {
  it('serves legacy discovery and metadata alone to clients that ask so', async () => {
    const client = clientOf(await stillSimulator({ clusters: 1 }), EU);
    expect((await client.call('GET', '/apis')).groups.map(({ name }) => name)).toContain('apps');
    expect((await client.call('GET', '/apis/apps/v1')).resources).toContainEqual(
      expect.objectContaining({ name: 'deployments/status' }),
    );
    const accept = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1';
    const { items } = await client.call('GET', PODS, undefined, { headers: { accept } });
    expect(Object.keys(items[0])).toEqual(['kind', 'apiVersion', 'metadata']);
  });

  it('shows one moment on every page of a list', async () => {
    const simulator = await stillSimulator({ clusters: 1 });
    const client = clientOf(simulator, EU);
    const whole = await client.call('GET', PODS);
    const first = await client.call('GET', `${PODS}?limit=2`);
    simulator.failWorkload(EU, 'search', 'unschedulable');
    simulator.failWorkload(EU, 'orders-db');
    const rest = await client.call('GET', `${PODS}?continue=${first.metadata.continue}`);
    expect([...first.items, ...rest.items]).toEqual(whole.items);
    expect((await client.call('GET', PODS)).items).not.toEqual(whole.items);
  });

  it.each([
    [`${PODS}?labelSelector=a%20b`, 400],
    [`${PODS}?fieldSelector=spec.image=a`, 400],
    [`${PODS}?limit=many`, 400],
    [`${PODS}?continue=nonsense`, 400],
    ['/apis/cluster.karmada.io/v1alpha1/clusters', 404],
  ])('refuses %s with a Status', async (path, code) => {
    const client = clientOf(await stillSimulator({ clusters: 1 }), EU);
    expect(await client.request('GET', path)).toMatchObject({
      status: code,
      body: { kind: 'Status', code },
    });
  });

  it("refuses another cluster's token", async () => {
    const simulator = await stillSimulator({ clusters: 2 });
    const { token } = serverOf(simulator, US);
    expect((await clientOf(simulator, EU).request('GET', PODS, undefined, { token })).status).toBe(
      401,
    );
  });
});

describe('watches', () => {
  it('bring a list up to date, also as objects enter and leave the selection', async () => {
    const simulator = await stillSimulator({ clusters: 1 });
    const client = clientOf(simulator, EU);
    const path = '/api/v1/pods?fieldSelector=status.phase=Running';
    const list = await client.call('GET', path);
    simulator.failWorkload(EU, 'checkout', 'badImage');
    simulator.failWorkload(EU, 'payments', 'oomKilled');
    const from = `resourceVersion=${list.metadata.resourceVersion}`;
    const { events, opened } = watch(simulator, EU, `${path}&watch=1&${from}`);
    await opened;
    for (let step = 0; step < 3; step++) simulator.advanceRollout(EU, 'orders-db');
    simulator.setUnreadyNodes(EU, 2);
    simulator.mendWorkload(EU, 'payments');

    const keyed = (items) => new Map(items.map((item) => [item.metadata.name, item]));
    const wanted = keyed((await client.call('GET', path)).items);
    const replayed = () => {
      const cache = keyed(list.items);
      for (const { type, object } of events) {
        expect(cache.has(object.metadata.name)).toBe(type !== 'ADDED');
        if (type === 'DELETED') cache.delete(object.metadata.name);
        else cache.set(object.metadata.name, object);
      }
      return cache;
    };
    await expect.poll(replayed).toEqual(wanted);
    expect(new Set(events.map(({ type }) => type)).size).toBe(3);
  });

  it('end at their timeout with a bookmark past the changes to other kinds', async () => {
    const simulator = await stillSimulator({ clusters: 1 });
    const client = clientOf(simulator, EU);
    const version = async () =>
      (await client.call('GET', '/api/v1/nodes')).metadata.resourceVersion;
    const query = `watch=true&allowWatchBookmarks=true&timeoutSeconds=1&resourceVersion=${await version()}`;
    simulator.failWorkload(EU, 'cart');
    const { events, ended } = watch(simulator, EU, `/api/v1/nodes?${query}`);
    await ended;
    expect(events).toMatchObject([
      { type: 'BOOKMARK', object: { metadata: { resourceVersion: await version() } } },
    ]);
  });

  it('get a 410 when they are too far behind, as does a paged list', async () => {
    const simulator = await stillSimulator({ clusters: 1 });
    const client = clientOf(simulator, EU);
    const { metadata } = await client.call('GET', `${DEPLOYMENTS}?limit=1`);
    for (let step = 0; step < 200; step++) simulator.advanceRollout(EU, 'cart');
    const { events, ended } = watch(
      simulator,
      EU,
      `${DEPLOYMENTS}?watch=1&resourceVersion=${metadata.resourceVersion}`,
    );
    await ended;
    expect(events).toMatchObject([{ type: 'ERROR', object: { code: 410, reason: 'Expired' } }]);
    expect(
      (await client.request('GET', `${DEPLOYMENTS}?continue=${metadata.continue}`)).status,
    ).toBe(410);
  });
});

describe('modes', () => {
  const probe = (simulator, context) => clientOf(simulator, context).request('GET', '/readyz');

  it('resets one cluster alone, and brings it back', async () => {
    const simulator = await stillSimulator({ clusters: 2 });
    const { opened, ended } = watch(simulator, EU, `${DEPLOYMENTS}?watch=1`);
    await opened;
    simulator.setMode(EU, 'refuse');
    await ended;
    await expect(probe(simulator, EU)).rejects.toThrow(/ECONNRESET|EPIPE|disconnected/);
    expect(await probe(simulator, US)).toEqual({ status: 200, body: 'ok' });
    simulator.setMode(EU, 'up');
    expect((await probe(simulator, EU)).status).toBe(200);
    expect([simulator.requests(EU).probes, simulator.requests().probes]).toEqual([1, 2]);
  });

  it('answers nothing while it hangs, and then ends the watches that missed events', async () => {
    const simulator = await stillSimulator({ clusters: 2 });
    const { events, opened, ended } = watch(
      simulator,
      EU,
      `${DEPLOYMENTS}?watch=1&resourceVersion=1000`,
    );
    await opened;
    simulator.setMode(EU, 'hang');
    simulator.failWorkload(EU, 'cart');
    const hung = probe(simulator, EU).catch((error) => error.code);
    await expect.poll(() => simulator.requests(EU).connections).toBe(2);
    expect((await probe(simulator, US)).status).toBe(200);
    simulator.setMode(EU, 'up');
    await ended;
    expect(await hung).toBe('ECONNRESET');
    expect(events).toEqual([]);
  });

  it('names etcd when it is not ready', async () => {
    const simulator = await stillSimulator({ clusters: 1 });
    simulator.setMode(EU, 'notReady');
    expect(await probe(simulator, EU)).toEqual({
      status: 500,
      body: expect.stringContaining('[-]etcd failed'),
    });
  });
});

describe('the fleet', () => {
  it('has exactly the size asked for', async () => {
    const simulator = await stillSimulator({
      clusters: 40,
      workloadsPerCluster: 100,
      podsPerCluster: 300,
    });
    expect(new Set(simulator.contextNames).size).toBe(40);
    const client = clientOf(simulator, simulator.contextNames[39]);
    const count = async (path) => {
      const { items } = await client.call('GET', path);
      return new Set(items.map(({ metadata }) => metadata.name)).size;
    };
    const kinds = [
      'apps/v1/deployments',
      'apps/v1/statefulsets',
      'apps/v1/daemonsets',
      'batch/v1/cronjobs',
    ];
    const counts = await Promise.all(kinds.map((kind) => count(`/apis/${kind}`)));
    expect(counts.reduce((a, b) => a + b)).toBe(100);
    expect(await count('/api/v1/pods')).toBe(300);
  });

  it.each([
    [{ clusters: 0 }, 'clusters must be a whole number from 1 to 5000, not 0'],
    [{ clusters: 1.5 }, 'not 1.5'],
    [{ workloadsPerCluster: 100, podsPerCluster: 50 }, '100 workloads need at least 104 pods'],
  ])('refuses %j', async (options, message) => {
    await expect(stillSimulator(options)).rejects.toThrow(message);
  });

  it("lets a Karmada Push member be reached with the hub's Secret", async () => {
    const hub = clientOf(await stillSimulator(), 'hub-karmada');
    const { spec } = await hub.call(
      'GET',
      '/apis/cluster.karmada.io/v1alpha1/clusters/batch-us-east',
    );
    const { namespace, name } = spec.secretRef;
    const { data } = await hub.call('GET', `/api/v1/namespaces/${namespace}/secrets/${name}`);
    const member = createAdmin({
      url: spec.apiEndpoint,
      ca: atob(data.caBundle),
      token: atob(data.token),
    });
    expect(await member.call('GET', '/readyz')).toBe('ok');
  });
});
