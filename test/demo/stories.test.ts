import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startSimulator } from '../../src/demo/simulator.ts';
import { startGateway } from '../support/gateway.ts';
import { temporaryDirectory } from '../support/paths.ts';

it('`fleetpulse demo` shows a rollout, a stuck one, a crash loop and a lost cluster by itself', async () => {
  const demo = await startGateway({ command: 'demo', args: ['--clusters', '6'] });
  onTestFinished(async () => {
    await demo.kill();
  });
  const told = async () => {
    const { healthTransitions } = await demo.query(`{
      healthTransitions(first: 500, filter: { status: [PROGRESSING, DEGRADED, UNHEALTHY] }) {
        nodes { subjectName to reason }
      }
    }`);
    return healthTransitions.nodes.map((each) => `${each.subjectName} ${each.to} ${each.reason}`);
  };
  await expect
    .poll(told, { interval: 500 })
    .toEqual(
      expect.arrayContaining([
        'storefront PROGRESSING RollingOut',
        'checkout DEGRADED ImagePullBackOff',
        'payments UNHEALTHY CrashLoopBackOff',
        expect.stringMatching(/^edge-\w+ UNHEALTHY ClusterNotReachable$/),
      ]),
    );
  expect(await demo.query('{ fleetGateway { simulated } clusters { totalCount } }')).toEqual({
    fleetGateway: { simulated: true },
    clusters: { totalCount: 6 },
  });
  expect(await demo.stop()).toEqual({ code: 0, signal: null });
});

describe("the demo's other stories, through the API", () => {
  let simulator, gateway;

  async function healthOf(kind, clusterName, name) {
    const { healthSubjects } = await gateway.query(
      `query ($kind: HealthSubjectKind!, $filter: HealthFilter) {
        healthSubjects(kinds: [$kind], filter: $filter) {
          nodes { health { status reason causes { message } } }
        }
      }`,
      { kind, filter: { clusterNames: [clusterName], names: [name] } },
    );
    const { status, reason, causes } = healthSubjects.nodes[0].health;
    return `${status} ${reason}: ${causes.map(({ message }) => message).join(' ')}`;
  }

  const incidents = async () =>
    (await gateway.query('{ incidents { nodes { kind clusterNames } } }')).incidents.nodes;

  beforeAll(async () => {
    simulator = await startSimulator({ directory: temporaryDirectory(), scenario: false });
    gateway = await startGateway({
      kubeconfig: simulator.kubeconfigPath,
      args: ['--probe-interval=2s', '--failure-threshold=0s', '--success-threshold=0s'],
    });
  });
  afterAll(async () => {
    await gateway?.stop();
    await simulator?.close();
  });

  it('start from a fleet in which nothing is failing', async () => {
    const overview = () =>
      gateway.query(`{
        addonSummaries { name }
        healthScopes(filter: { names: ["backstage.io/kubernetes-id=checkout"] }) { totalCount }
        healthSubjects(filter: { status: [PROGRESSING, DEGRADED, UNHEALTHY, UNKNOWN] }) {
          nodes { id health { reason } }
        }
      }`);
    const addons = [
      'cert-manager',
      'cilium',
      'coredns',
      'ingress-nginx',
      'kube-proxy',
      'metrics-server',
    ];
    await expect.poll(overview).toEqual({
      addonSummaries: expect.arrayContaining(addons.map((name) => ({ name }))),
      healthScopes: { totalCount: 1 },
      healthSubjects: { nodes: [] },
    });
  });

  it.each([
    ['search', 'oomKilled', /^DEGRADED OOMKilled: .*exit code 137/],
    ['recommendations', 'unschedulable', /^DEGRADED Unschedulable: .*Insufficient memory/],
    ['orders-db', 'badImage', /^DEGRADED ImagePullBackOff: .*manifest unknown/],
    ['invoice-export', 'crashLoop', /^DEGRADED LastRunFailed: .*exit code 1/],
  ])('explain %s when it is struck by %s, and see it recover', async (name, fault, words) => {
    const health = () => healthOf('WORKLOAD', 'prod-us-west', name);
    await expect.poll(health).toMatch(/^HEALTHY/);
    simulator.failWorkload('prod-us-west', name, fault, 1);
    await expect.poll(health).toMatch(words);
    simulator.mendWorkload('prod-us-west', name);
    await expect.poll(health).toMatch(/^HEALTHY/);
  });

  it.each([
    ['ADDON', 'metrics-server', 'crashLoop'],
    ['IMAGE', 'checkout', 'badImage'],
  ])('make one %s incident of %s failing in several clusters', async (kind, name, fault) => {
    const clusterNames = ['prod-eu-north', 'prod-eu-west', 'prod-sa-east'];
    for (const cluster of clusterNames) simulator.failWorkload(cluster, name, fault);
    await expect.poll(incidents).toEqual([{ kind, clusterNames }]);
    for (const cluster of clusterNames) simulator.mendWorkload(cluster, name);
    await expect.poll(incidents).toEqual([]);
  });

  it.each([
    ['MANAGED_RESOURCE', 'monitoring', 'blackbox-exporter'],
    ['HEALTH_SCOPE', 'loyalty', 'loyalty-api'],
  ])('fail the %s %s with its member %s', async (kind, name, member) => {
    const health = () => healthOf(kind, 'prod-eu-west', name);
    await expect.poll(health).toMatch(/^HEALTHY/);
    simulator.failWorkload('prod-eu-west', member, 'crashLoop');
    await expect.poll(health).toMatch(/^UNHEALTHY CrashLoopBackOff/);
    simulator.mendWorkload('prod-eu-west', member);
    await expect.poll(health).toMatch(/^HEALTHY/);
  });

  it('show unready nodes, a failed etcd and a hung server, and the way back', async () => {
    const names = ['prod-ca-central', 'staging-us-east', 'edge-osaka'];
    const healths = () => Promise.all(names.map((name) => healthOf('CLUSTER', name, name)));
    simulator.setUnreadyNodes(names[0], 3);
    simulator.setMode(names[1], 'notReady');
    simulator.setMode(names[2], 'hang');
    await expect
      .poll(healths)
      .toEqual([
        expect.stringMatching(/^DEGRADED NodesNotReady/),
        expect.stringMatching(/^UNHEALTHY ClusterNotReady: .*etcd/),
        expect.stringMatching(/^UNHEALTHY ClusterNotReachable/),
      ]);
    simulator.setUnreadyNodes(names[0], 0);
    for (const name of names) simulator.setMode(name, 'up');
    await expect.poll(incidents).toEqual([]);
  });
});
