import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { buildFleet } from '../../src/demo/fleet/fleet.ts';
import { planFleet } from '../../src/demo/fleet/plan.ts';
import { LOOP_SECONDS, playScenario, scenarioOf } from '../../src/demo/scenario.ts';
import { createJudge } from '../../src/health/judge.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const fleetOf = (size) => buildFleet(planFleet(size), 0, 'certificate');
const judge = createJudge([]);

/** Everything that is amiss, by the gateway's own rules where it has one for the object. */
function troublesOf({ clusters }) {
  const kinds = [
    'Deployment',
    'StatefulSet',
    'DaemonSet',
    'CronJob',
    'Pod',
    'Node',
    'ManagedClusterAddOn',
  ];
  return clusters.flatMap(({ mode, store }) => [
    ...(mode === 'up' ? [] : [mode]),
    ...kinds
      .flatMap((kind) => store.list(kind))
      .map((object) => ({ object, verdict: judge(object) }))
      .filter(({ verdict }) => verdict.status !== 'HEALTHY')
      .map(({ object, verdict }) => `${object.kind} ${verdict.reason}`),
  ]);
}

it('starts well, tells every story, and ends each loop with all well', async () => {
  const fleet = fleetOf({ clusters: 24 });
  const stopping = new AbortController();
  const playing = playScenario(fleet, 0, stopping.signal);
  expect(troublesOf(fleet)).toEqual([]);
  for (let loop = 0; loop < 2; loop++) {
    const told = new Set();
    for (let seconds = 0; seconds < LOOP_SECONDS; seconds += 15) {
      await vi.advanceTimersByTimeAsync(15_000);
      for (const trouble of troublesOf(fleet)) told.add(trouble);
    }
    expect([...told]).toEqual(
      expect.arrayContaining([
        'refuse',
        'notReady',
        'Deployment RollingOut',
        'Pod ImagePullBackOff',
        'Pod CrashLoopBackOff',
        'Pod OOMKilled',
        'Pod Unschedulable',
        'Node NodeStatusUnknown',
        'CronJob LastRunFailed',
        expect.stringMatching(/^ManagedClusterAddOn/),
      ]),
    );
    expect(troublesOf(fleet)).toEqual([]);
  }
  stopping.abort();
  await playing;
  expect(vi.getTimerCount()).toBe(0);
});

it('does something every few seconds', () => {
  const times = scenarioOf(fleetOf({ clusters: 24 }), 0).map(({ atSeconds }) => atSeconds);
  const gaps = [...times, LOOP_SECONDS].map((time, index) => time - (times[index - 1] ?? 0));
  expect(Math.max(...gaps)).toBeLessThanOrEqual(5);
});

it.each([
  { clusters: 1 },
  { clusters: 12 },
  { clusters: 3, workloadsPerCluster: 1, podsPerCluster: 20 },
])('plays on a fleet of %j', (size) => {
  const fleet = fleetOf(size);
  const steps = scenarioOf(fleet, 7);
  expect(steps.length).toBeGreaterThan(0);
  for (const { run } of steps) run();
  expect(troublesOf(fleet)).toEqual([]);
});

it('lets a hub find that a silent member is silent, and hear from it again', () => {
  const fleet = fleetOf({ clusters: 24 });
  const named = (name) => fleet.clusters.find(({ plan }) => plan.name === name);
  const reasonOf = (hub, kind, name) =>
    named(hub)
      .store.list(kind)
      .find(({ metadata }) => metadata.name === name)
      .status.conditions.at(-1).reason;
  const reasonsAfter = (mode, ms) => {
    for (const name of ['edge-nairobi', 'batch-eu-north']) named(name).setMode(mode);
    vi.advanceTimersByTime(ms);
    fleet.heartbeat();
    return [
      reasonOf('hub-ocm', 'ManagedCluster', 'edge-nairobi'),
      reasonOf('hub-karmada', 'Cluster', 'batch-eu-north'),
    ];
  };
  const well = ['ManagedClusterAvailable', 'ClusterReady'];
  expect(reasonsAfter('refuse', 20_000)).toEqual(well);
  expect(reasonsAfter('refuse', 21_000)).toEqual([
    'ManagedClusterLeaseUpdateStopped',
    'ClusterStatusUnknown',
  ]);
  expect(reasonsAfter('up', 0)).toEqual(well);
});
