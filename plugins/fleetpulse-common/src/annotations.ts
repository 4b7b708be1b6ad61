import type { Entity } from '@backstage/catalog-model';

/** Also the label that workloads carry. */
export const KUBERNETES_ID = 'backstage.io/kubernetes-id';
export const KUBERNETES_LABEL_SELECTOR = 'backstage.io/kubernetes-label-selector';
export const KUBERNETES_NAMESPACE = 'backstage.io/kubernetes-namespace';
export const KUBERNETES_CLUSTER = 'backstage.io/kubernetes-cluster';

/** The `spec.type` of a Resource that stands for a cluster. */
export const CLUSTER_RESOURCE_TYPE = 'kubernetes-cluster';

export interface WorkloadTarget {
  type: 'workloads';
  labelSelector: string;
  namespace?: string;
  clusterName?: string;
}

export interface ClusterTarget {
  type: 'cluster';
  clusterName: string;
}

/** What an entity stands for in the fleet. */
export type Target = WorkloadTarget | ClusterTarget;

/** Undefined when the entity is no cluster and names no workloads. */
export function targetOf(entity: Entity): Target | undefined {
  // A blank annotation counts as absent: an empty selector would match the whole fleet.
  const annotation = (key: string) => entity.metadata.annotations?.[key]?.trim() || undefined;
  const clusterName = annotation(KUBERNETES_CLUSTER);
  if (entity.kind.toLowerCase() === 'resource' && entity.spec?.type === CLUSTER_RESOURCE_TYPE) {
    return { type: 'cluster', clusterName: clusterName ?? entity.metadata.name };
  }
  const id = annotation(KUBERNETES_ID);
  const labelSelector = annotation(KUBERNETES_LABEL_SELECTOR) ?? (id && `${KUBERNETES_ID}=${id}`);
  if (labelSelector === undefined) return undefined;
  const namespace = annotation(KUBERNETES_NAMESPACE);
  return { type: 'workloads', labelSelector, namespace, clusterName };
}

/** Whether Fleetpulse has anything to show for the entity. */
export function isFleetpulseAvailable(entity: Entity): boolean {
  return targetOf(entity) !== undefined;
}
