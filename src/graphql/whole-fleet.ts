import type { Caller } from '../model/grants.ts';

/** Whether the caller may read every cluster that there is or could be. */
export function readsWholeFleet({ grants }: Caller): boolean {
  return grants.some(
    ({ actions, clusters, clusterSelector, namespaces }) =>
      actions.includes('read') &&
      clusters.includes('*') &&
      !clusterSelector &&
      namespaces === undefined,
  );
}
