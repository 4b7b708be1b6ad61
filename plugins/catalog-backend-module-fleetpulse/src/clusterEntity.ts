import {
  ANNOTATION_LOCATION,
  ANNOTATION_ORIGIN_LOCATION,
  makeValidator,
  type ResourceEntity,
} from '@backstage/catalog-model';
import { CLUSTER_RESOURCE_TYPE, KUBERNETES_CLUSTER } from 'backstage-plugin-fleetpulse-common';
import { createHash } from 'node:crypto';

const LOCATION = 'fleetpulse:clusters';
const valid = makeValidator();

export interface ListedCluster {
  name: string;
  labels: { key: string; value: string }[];
}

export interface Ownership {
  defaultOwner: string;
  ownerLabel: string;
}

/** Health is left out: the catalog would keep it green long after its evidence had expired. */
export function clusterEntity(cluster: ListedCluster, ownership: Ownership): ResourceEntity {
  // One label that the catalog dislikes would make it reject the whole entity.
  const labels = cluster.labels.filter(
    ({ key, value }) => valid.isValidLabelKey(key) && valid.isValidLabelValue(value),
  );
  const owner = labels.find(({ key }) => key === ownership.ownerLabel)?.value;
  return {
    apiVersion: 'backstage.io/v1alpha1',
    kind: 'Resource',
    metadata: {
      name: entityName(cluster.name),
      title: cluster.name,
      labels: Object.fromEntries(labels.map(({ key, value }) => [key, value])),
      annotations: {
        [ANNOTATION_LOCATION]: LOCATION,
        [ANNOTATION_ORIGIN_LOCATION]: LOCATION,
        [KUBERNETES_CLUSTER]: cluster.name,
      },
    },
    spec: { type: CLUSTER_RESOURCE_TYPE, owner: owner || ownership.defaultOwner },
  };
}

/**
 * A context may be called anything, such as an ARN, while entity names are short, plain and blind
 * to case. A name that has to change gets a hash of the original, which keeps it apart from others.
 */
function entityName(clusterName: string): string {
  const lowerCase = clusterName.toLowerCase();
  if (clusterName === lowerCase && valid.isValidEntityName(clusterName)) return clusterName;
  const words = lowerCase.slice(-54).match(/[a-z0-9]+/g) ?? [];
  const hash = createHash('sha256').update(clusterName).digest('hex').slice(0, 8);
  return [...words, hash].join('-');
}
