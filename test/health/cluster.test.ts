import { describe, expect, it } from 'vitest';
import { nodesVerdict, nodeViewOf } from '../../src/health/cluster-nodes.ts';
import { readyConditionOf, verdictOfAnswer } from '../../src/health/cluster-probe.ts';
import { podRequests } from '../../src/health/cluster-resources.ts';
import { damp } from '../../src/health/damping.ts';
import { formatQuantity } from '../../src/model/quantity.ts';

const asks = (cpu, more = {}) => ({ resources: { requests: { cpu } }, ...more });
const sidecar = (cpu) => asks(cpu, { restartPolicy: 'Always' });

it.each([
  [
    'a sidecar before an init container',
    { initContainers: [sidecar('200m'), asks('500m')] },
    '0.7',
  ],
  ['a sidecar after one', { initContainers: [asks('500m'), sidecar('200m')] }, '0.6'],
  ['the largest init container', { initContainers: [asks('1'), asks('2')] }, '2'],
  ['pod-level requests', { ...asks('3'), initContainers: [asks('4')] }, '3'],
  ['overhead', { ...asks('3'), overhead: { cpu: '250m' } }, '3.25'],
])('counts %s as the scheduler does', (_case, spec, cpu) => {
  expect(formatQuantity(podRequests({ containers: [asks('400m')], ...spec }).get('cpu'))).toBe(cpu);
});

describe('an answer to a probe', () => {
  it('gives each failed check as a cause', () => {
    const body = '[+]ping ok\r\n[-]etcd failed: reason withheld\r\n[-]shutdown failed: x\r\n';
    expect(verdictOfAnswer('/readyz', 500, body)).toMatchObject({
      status: 'UNHEALTHY',
      reason: 'ClusterNotReady',
      message: '/readyz answered 500; failed checks: etcd, shutdown',
      causes: [{ message: 'etcd failed: reason withheld' }, { message: 'shutdown failed: x' }],
    });
  });

  it.each([
    [204, 'UNHEALTHY', 'ClusterNotReady'],
    [401, 'UNKNOWN', 'Unauthorized'],
    [403, 'UNKNOWN', 'Forbidden'],
    [503, 'UNHEALTHY', 'ClusterNotReady'],
  ])('of %i is %s, and online in the Ready condition', (code, status, reason) => {
    const verdict = verdictOfAnswer('/readyz', code, '');
    expect(verdict).toMatchObject({ status, reason });
    expect(readyConditionOf(verdict)).toMatchObject({ status: 'False', reason: 'ClusterNotReady' });
  });
});

describe('damping', () => {
  /** The published reason after each of the probes, 10 s apart. */
  function published(codes, thresholdMs = 30_000) {
    const thresholds = { failureThresholdMs: thresholdMs, successThresholdMs: thresholdMs };
    let state;
    return codes
      .map((code, at) => {
        state = damp(state, verdictOfAnswer('/readyz', code, ''), at * 10_000, thresholds);
        return state.published.status[0] === 'H' ? '+' : '-';
      })
      .join('');
  }

  it('ignores flapping, and publishes a lasting failure once', () => {
    expect(published([200, 500, 200, 500, 200, 500, 500, 500, 500, 500])).toBe('++++++++--');
  });

  it('does not keep a cluster green that fails in changing ways', () => {
    expect(published([200, 500, 401, 500, 401])).toBe('++++-');
  });

  it('needs two probes however short the threshold, and one when it is off', () => {
    expect(published([200, 500, 500], 1)).toBe('++-');
    expect(published([200, 500, 200], 0)).toBe('+-+');
  });

  it('publishes the first result at once, and damps a recovery', () => {
    expect(published([500, 200, 200, 200, 200])).toBe('----+');
  });
});

describe('unready nodes', () => {
  const nowMs = Date.parse('2030-01-01T12:00:00Z');
  const ago = (minutes) => new Date(nowMs - minutes * 60_000).toISOString();
  const node = (status, forMinutes, { age = 1000, spec = {}, metadata = {} } = {}) =>
    nodeViewOf({
      metadata: { name: 'n', creationTimestamp: ago(age), ...metadata },
      spec,
      status: { conditions: [{ type: 'Ready', status, lastTransitionTime: ago(forMinutes) }] },
    });
  const judge = (ready, ...others) => {
    const nodes = [...Array.from({ length: ready }, () => node('True', 500)), ...others];
    return nodesVerdict('c', nodes, { unreadyPercent: 10, unreadyForMs: 120_000 }, nowMs)?.message;
  };

  it('degrade a cluster only when over the share and the time', () => {
    expect(judge(8, node('False', 3))).toBe('1 of 9 nodes not ready');
    expect(judge(9, node('False', 3))).toBeUndefined();
    expect(judge(1, node('Unknown', 1))).toBeUndefined();
  });

  it('do not count while joining, cordoned or leaving', () => {
    const taints = [{ key: 'ToBeDeletedByClusterAutoscaler' }];
    expect(judge(1, node('False', 5, { age: 5 }))).toBeUndefined();
    expect(judge(1, node('False', 5, { spec: { unschedulable: true } }))).toBeUndefined();
    expect(judge(1, node('False', 5, { spec: { taints } }))).toBeUndefined();
    expect(judge(1, node('False', 5, { metadata: { deletionTimestamp: ago(1) } }))).toBeUndefined();
  });

  it('count a node that never finishes joining', () => {
    expect(judge(1, node('False', 30, { age: 30 }))).toBe('1 of 2 nodes not ready');
  });
});
