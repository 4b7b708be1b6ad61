import type { HealthSubjectKind, RowFragment } from '../api/generated.ts';

export interface Kind {
  kind: HealthSubjectKind;
  /** The route of its list. */
  view: string;
  one: string;
  many: string;
  /** Where subjects of this kind come from, for a list that has none. */
  origin: string;
}

export const KINDS: Record<RowFragment['__typename'], Kind> = {
  Cluster: {
    kind: 'CLUSTER',
    view: 'clusters',
    one: 'Cluster',
    many: 'Clusters',
    origin: 'Clusters come from kubeconfig contexts, hubs and regional gateways.',
  },
  Addon: {
    kind: 'ADDON',
    view: 'addons',
    one: 'Addon',
    many: 'Addons',
    origin: 'Addons come from an Open Cluster Management hub, or from the configuration.',
  },
  ManagedResource: {
    kind: 'MANAGED_RESOURCE',
    view: 'managed-resources',
    one: 'Managed resource',
    many: 'Managed resources',
    origin: 'Managed resources come from clusters that store Gardener ManagedResources.',
  },
  HealthScope: {
    kind: 'HEALTH_SCOPE',
    view: 'scopes',
    one: 'Scope',
    many: 'Scopes',
    origin: 'Scopes come from OAM HealthScopes, or from selectors in the configuration.',
  },
  Workload: {
    kind: 'WORKLOAD',
    view: 'workloads',
    one: 'Workload',
    many: 'Workloads',
    origin: 'Workloads are the Deployments and other objects that the gateway watches.',
  },
};

export function kindName(kind: HealthSubjectKind): string {
  return Object.values(KINDS).find((known) => known.kind === kind)?.one ?? kind;
}

/** A workload goes by its Kubernetes kind. */
export function typeOf(row: RowFragment): string {
  return row.__typename === 'Workload' ? row.kind : KINDS[row.__typename].one;
}

export function placeOf(row: RowFragment): {
  clusterName: string | null;
  namespace: string | null;
} {
  if (row.__typename === 'Cluster') return { clusterName: null, namespace: null };
  if (row.__typename === 'Addon') return { clusterName: row.clusterName, namespace: null };
  return {
    clusterName: row.__typename === 'HealthScope' ? row.optionalClusterName : row.clusterName,
    namespace: row.__typename === 'ManagedResource' ? row.namespace : row.optionalNamespace,
  };
}
