/** An OAM application and its HealthScope. No OAM runtime runs, so the scope has no status. */

import { apiVersionOf, type KindName } from '../protocol/kinds.ts';
import type { SimulatedCluster } from './cluster.ts';
import { imageOf } from './pod-spec.ts';

const reference = (kind: KindName, name: string) => ({
  apiVersion: apiVersionOf(kind),
  kind,
  name,
});

export function installOam(cluster: SimulatedCluster): void {
  const { template, state } = cluster.workload('loyalty-web');
  const { name, namespace, labels } = template;
  const workload = {
    metadata: { name, namespace, labels, generation: 1 },
    spec: { containers: [{ name, image: imageOf(template, state.release) }] },
    status: { resources: [reference('Deployment', name), reference('Service', name)] },
  };
  const scope = {
    metadata: { name: 'loyalty', namespace, generation: 1 },
    spec: {
      'probe-interval': 5,
      'probe-timeout': 5,
      workloadRefs: [
        reference('Deployment', 'loyalty-api'),
        reference('ContainerizedWorkload', name),
        reference('StatefulSet', 'loyalty-db'),
      ],
    },
  };
  cluster.install({ ContainerizedWorkload: () => [workload], HealthScope: () => [scope] });
}
