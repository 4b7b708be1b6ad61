/** Gardener ManagedResources over some of a cluster's workloads, with Gardener's own conditions. */

import { apiVersionOf, type KindName } from '../protocol/kinds.ts';
import type { Draft } from '../protocol/object-store.ts';
import type { SimulatedCluster } from './cluster.ts';
import { condition } from './conditions.ts';
import { isServing, type Workload } from './replicas.ts';

const NAMESPACE = 'garden';

interface Bundle {
  name: string;
  workloads: readonly string[];
  class?: string;
  annotations?: Record<string, string>;
}

const BUNDLES: readonly Bundle[] = [
  { name: 'cluster-dns', workloads: ['coredns'] },
  { name: 'monitoring', workloads: ['node-exporter', 'blackbox-exporter'] },
  { name: 'ingress', workloads: ['ingress-nginx-controller', 'cert-manager'] },
  // Another class's is only reported, and an ignored one is suspended.
  { name: 'networking', workloads: ['cilium', 'kube-proxy'], class: 'seed' },
  {
    name: 'legacy-logging',
    workloads: [],
    annotations: { 'resources.gardener.cloud/ignore': 'true' },
  },
];

export function installGardener(cluster: SimulatedCluster): void {
  const configMaps = BUNDLES.flatMap(({ workloads }) => workloads).map((name) => ({
    metadata: { name, namespace: cluster.workload(name).template.namespace },
    data: { 'config.yaml': 'logLevel: info\n' },
  }));
  cluster.install(
    {
      ManagedResource: () => BUNDLES.map((bundle) => managedResource(cluster, bundle)),
      ConfigMap: () => configMaps,
    },
    [NAMESPACE],
  );
}

function managedResource(cluster: SimulatedCluster, bundle: Bundle): Draft {
  const { name, annotations } = bundle;
  const members = bundle.workloads.map((each) => cluster.workload(each));
  return {
    metadata: { name, namespace: NAMESPACE, generation: 1, annotations },
    spec: { class: bundle.class, secretRefs: [{ name: `managedresource-${name}` }] },
    status: {
      observedGeneration: 1,
      resources: members.flatMap(referencesOf),
      conditions: conditionsOf(members, cluster.createdAt).map((each) => ({
        ...each,
        lastUpdateTime: each.lastTransitionTime,
      })),
    },
  };
}

function referencesOf({ template: { kind, namespace, name } }: Workload): object[] {
  const kinds: KindName[] =
    kind === 'DaemonSet' ? [kind, 'ConfigMap'] : [kind, 'ConfigMap', 'Service'];
  return kinds.map((each) => ({ apiVersion: apiVersionOf(each), kind: each, namespace, name }));
}

function conditionsOf(members: readonly Workload[], createdAt: string) {
  const since =
    members
      .map(({ state }) => state.changedAt)
      .toSorted()
      .at(-1) ?? createdAt;
  const failing = members.find((member) => !isServing(member))?.template;
  const rolling = members.find(({ state }) => state.rollout)?.template;
  const words = ({ kind, namespace, name }: Workload['template']) =>
    `${kind} "${namespace}/${name}"`;
  return [
    condition('ResourcesApplied', true, createdAt, 'ApplySucceeded', 'All resources are applied.'),
    failing
      ? condition(
          'ResourcesHealthy',
          false,
          since,
          `${failing.kind}Unhealthy`,
          `${words(failing)} is unhealthy`,
        )
      : condition(
          'ResourcesHealthy',
          true,
          since,
          'ResourcesHealthy',
          'All resources are healthy.',
        ),
    rolling
      ? condition(
          'ResourcesProgressing',
          true,
          since,
          `${rolling.kind}Progressing`,
          `${words(rolling)} is progressing`,
        )
      : condition(
          'ResourcesProgressing',
          false,
          since,
          'ResourcesRolledOut',
          'All resources have been fully rolled out.',
        ),
  ];
}
