/** A Karmada control plane: Push members with their Secrets, and Pull members with their Leases. */

import type { Draft, Source } from '../protocol/object-store.ts';
import type { SimulatedCluster } from './cluster.ts';
import { condition } from './conditions.ts';
import { firstReport, lease, nextReport, type Hub, type Report } from './hub.ts';
import { allocatableOf } from './nodes.ts';

const NAMESPACE = 'karmada-cluster';
const LEASE_SECONDS = 40;

const isPush = ({ member }: Report) => member.plan.roles.includes('karmadaPush');

export function installKarmadaHub(
  hub: SimulatedCluster,
  members: readonly SimulatedCluster[],
  caBundle: string,
): Hub {
  let reports = members.map(firstReport);
  const source: Source = {
    Cluster: () => reports.map(cluster),
    Secret: () =>
      reports.filter(isPush).map(({ member }) => ({
        metadata: { name: member.plan.name, namespace: NAMESPACE },
        type: 'Opaque',
        data: { token: btoa(member.token), caBundle: btoa(caBundle) },
      })),
    Lease: () =>
      reports
        .filter((report) => !isPush(report))
        .map(({ member, renewedAtMs }) =>
          lease(NAMESPACE, member.plan.name, renewedAtMs, LEASE_SECONDS),
        ),
  };
  hub.install(source, [NAMESPACE]);
  const hear = () => (reports = reports.map((last) => nextReport(last, LEASE_SECONDS * 1000)));
  return { heartbeat: () => hub.store.update([source], hear) };
}

function cluster(report: Report): Draft {
  const { plan, port } = report.member;
  const secretRef = { namespace: NAMESPACE, name: plan.name };
  return {
    metadata: {
      name: plan.name,
      generation: 1,
      labels: plan.labels,
      finalizers: ['karmada.io/cluster-controller'],
    },
    spec: isPush(report)
      ? { syncMode: 'Push', apiEndpoint: port?.url, secretRef }
      : { syncMode: 'Pull' },
    status: {
      kubernetesVersion: plan.gitVersion,
      nodeSummary: { totalNum: plan.nodes, readyNum: plan.nodes },
      resourceSummary: { allocatable: allocatableOf(plan) },
      conditions: [readyCondition(report)],
    },
  };
}

function readyCondition(report: Report): object {
  const { ready, since } = report;
  if (ready) {
    return condition(
      'Ready',
      true,
      since,
      'ClusterReady',
      'cluster is healthy and ready to accept workloads',
    );
  }
  return ready === undefined && !isPush(report)
    ? condition(
        'Ready',
        undefined,
        since,
        'ClusterStatusUnknown',
        'The agent stopped posting cluster status.',
      )
    : condition('Ready', false, since, 'ClusterNotReachable', 'cluster is not reachable');
}
