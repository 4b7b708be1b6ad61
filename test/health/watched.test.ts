import { afterAll, beforeAll, expect, it } from 'vitest';
import { describeWith } from '../support/describe-with.ts';
import { startGateway } from '../support/gateway.ts';
import { startLab, writeKubeconfig } from '../support/lab.ts';

const labels = { app: 'cart' };
const spec = { containers: [{ name: 'app', image: 'cart:2' }] };
const secondsAgo = (seconds) => new Date(Date.now() - seconds * 1000).toISOString();

describeWith('kubernetes')('rules that need a watching gateway', () => {
  let lab, plane, gateway;
  const until = (name, summary) =>
    gateway.until(`${name} to be ${summary}`, async () => {
      const query = `{ workloads(filter: {names: ["${name}"]}) { nodes { health { status reason } } } }`;
      const health = (await gateway.query(query)).workloads.nodes[0]?.health;
      return `${health?.status} ${health?.reason}` === summary && health;
    });

  beforeAll(async () => {
    lab = await startLab();
    [plane] = lab.planes;
    gateway = await startGateway({ kubeconfig: writeKubeconfig([plane]) });
  });
  afterAll(async () => {
    await gateway?.stop();
    await lab?.close();
  });

  it('keeps a Deployment failing between the crashes of its container', async () => {
    const metadata = { name: 'cart', labels };
    const pod = { apiVersion: 'v1', kind: 'Pod', metadata, spec };
    const template = { metadata: { labels }, spec };
    const deployment = {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: { replicas: 1, selector: { matchLabels: labels }, template },
    };
    await plane.apply(pod);
    await plane.apply(deployment);
    async function report(ready, restartCount) {
      const exit = { exitCode: 3, startedAt: secondsAgo(9), finishedAt: secondsAgo(5) };
      const state = ready
        ? { running: { startedAt: secondsAgo(0) } }
        : { waiting: { reason: 'CrashLoopBackOff' } };
      const container = { name: 'app', image: 'cart:2', imageID: '', ready, restartCount, state };
      await plane.patchStatus(pod, {
        phase: 'Running',
        conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }],
        containerStatuses: [{ ...container, lastState: { terminated: exit } }],
      });
      await plane.patchStatus(deployment, {
        observedGeneration: 1,
        replicas: 1,
        updatedReplicas: 1,
        readyReplicas: Number(ready),
        availableReplicas: Number(ready),
        conditions: [{ type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable' }],
      });
    }
    for (const restarts of [0, 1]) {
      await report(true, restarts);
      await until('cart', 'HEALTHY ReplicasAvailable');
      await report(false, restarts);
      await until('cart', 'UNHEALTHY CrashLoopBackOff');
    }
    await report(true, 2);
    expect(await until('cart', 'DEGRADED CrashLoopBackOff')).toBeTruthy();
  });

  it('fails a CronJob that nothing schedules, with no change to the object', async () => {
    const template = { spec: { ...spec, restartPolicy: 'Never' } };
    // Due a minute after this, and overdue five minutes later.
    const last = secondsAgo(6 * 60 - 5);
    await plane.apply({
      apiVersion: 'batch/v1',
      kind: 'CronJob',
      metadata: { name: 'report' },
      spec: { schedule: '@every 1m', jobTemplate: { spec: { template } } },
      status: { lastScheduleTime: last, lastSuccessfulTime: last },
    });
    expect(await until('report', 'DEGRADED RunMissed')).toBeTruthy();
  });
});
