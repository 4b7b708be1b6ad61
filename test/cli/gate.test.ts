import { afterAll, beforeAll, expect, it } from 'vitest';
import { runCommand, startGateway } from '../support/gateway.ts';
import { describeWith } from '../support/describe-with.ts';
import { startLab, writeKubeconfig } from '../support/lab.ts';
import { freePort } from '../support/processes.ts';

function deployment(name, spec = {}) {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name, image: `${name}:1` }] } };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace: 'default', labels },
    spec: { replicas: 1, selector: { matchLabels: labels }, template, ...spec },
  };
}

describeWith('kubernetes')('wait, on a real API server', () => {
  let lab, plane, gateway;
  const wait = (...args) => runCommand(['wait', '--url', gateway.url, ...args]);

  /** There is no controller, so the test says when a rollout is over. */
  async function rollOut(object) {
    const { generation } = (await plane.apply(object)).metadata;
    const counts = { replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 };
    const conditions = [
      { type: 'Available', status: 'True', reason: 'MinimumReplicasAvailable' },
      { type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable' },
    ];
    await plane.patchStatus(object, { observedGeneration: generation, ...counts, conditions });
  }

  beforeAll(async () => {
    lab = await startLab();
    [plane] = lab.planes;
    const dead = { ...plane, name: 'dead', url: `https://127.0.0.1:${await freePort()}` };
    await rollOut(deployment('cart'));
    await rollOut(deployment('paused', { paused: true }));
    gateway = await startGateway({
      kubeconfig: writeKubeconfig([plane, dead]),
      config: { clusters: [{ match: '*', labels: { env: 'prod' } }] },
    });
    const query = '{ workloads(filter: {stale: false}) { totalCount } clusters { totalCount } }';
    await gateway.until('it saw both clusters and both workloads', async () => {
      const { workloads, clusters } = await gateway.query(query);
      return workloads.totalCount === 2 && clusters.totalCount === 2;
    });
  });
  afterAll(async () => {
    await gateway?.stop();
    await lab?.close();
  });

  it('does not pass a change that was applied just before it, until that has rolled out', async () => {
    const changed = deployment('cart', { minReadySeconds: 1 });
    await plane.apply(changed);
    const early = await wait('-l', 'app=cart', '--timeout', '4s');
    expect(early.stdout).toContain('Deployment default/cart in lab-1 is PROGRESSING');
    expect(early.code).toBe(1);
    await rollOut(changed);
    expect((await wait('-l', 'app=cart')).code).toBe(0);
  });

  it('is held by what is suspended, unless told otherwise', async () => {
    const held = await wait('paused', '--timeout', '3s');
    expect(held.stdout).toMatch(/is SUSPENDED.*--allow-suspended/);
    expect(held.code).toBe(1);
    expect((await wait('paused', '--allow-suspended')).code).toBe(0);
  });

  it('is held by a chosen cluster that it cannot see into, and only warns of another', async () => {
    const held = await wait('cart', '--cluster-selector', 'env=prod', '--timeout', '8s');
    expect(held.stdout).toContain('Cluster dead cannot be fully read: ClusterNotReachable');
    expect(held.code).toBe(1);
    const passed = await wait('cart');
    expect(passed.stderr).toContain('A match would go unnoticed in dead');
    expect(passed.code).toBe(0);
  });
});
